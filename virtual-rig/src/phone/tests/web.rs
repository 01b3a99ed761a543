use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;

const HEAD: &str = r#"<!doctype html><meta name="viewport" content="width=device-width"><title>Test</title>
    <style>body { margin: 0 } a, button, input, select, p { display: block; width: 90%; height: 60px; margin: 0 }</style>
    <script>const say = (text) => { document.querySelector('p').textContent = text; };</script>"#;

/// Serves pages by path on a free port, and counts the requests.
fn serve(host: &str, pages: &[(&str, &str)]) -> (String, Arc<AtomicUsize>) {
    let listener = TcpListener::bind((host, 0)).unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    let pages: Vec<_> =
        pages.iter().map(|(path, body)| (format!("GET {path} "), format!("{HEAD}{body}"))).collect();
    let requests = Arc::new(AtomicUsize::new(0));
    let counted = requests.clone();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: String = lines.take_while(|line| !line.is_empty()).collect();
            let page = pages.iter().find(|(start, _)| request.starts_with(start));
            let (status, body) = page.map_or((404, "missing"), |(_, body)| (200, body));
            counted.fetch_add(1, Ordering::Relaxed);
            _ = write!(stream, "HTTP/1.0 {status} -\r\nContent-Type: text/html\r\n\r\n{body}");
        }
    });
    (url, requests)
}

fn on_site(shell: Shell, pages: &[(&str, &str)]) -> User {
    User::new(shell, AppSource::Url(serve("127.0.0.1", pages).0))
}

#[test]
fn timers_and_animations_follow_simulated_time_alone() {
    let page = r#"<button onclick="setTimeout(() => say('late'), 2000); box.style.background = '#000'">Go</button>
        <p>waiting</p><div id="box" style="height: 600px; background: #fff; transition: 1s linear"></div>"#;
    let mut user = on_site(Shell::Ios, &[("/", page)]);
    user.press([0.5, 0.09], ms(90));
    user.wait(ms(100));
    std::thread::sleep(ms(300));
    let halfway = colour_at(&user.wait(ms(400)), [0.5, 0.5])[0];
    assert!((120..135).contains(&halfway), "{halfway}");
    let still = user.wait(ms(1000));
    assert!(Arc::ptr_eq(&still, &user.wait(ms(450))) && user.sees("waiting"));
    user.wait(ms(100));
    assert!(user.sees("late"));
}

#[test]
fn a_scroll_is_exact_and_a_fling_coasts_until_it_is_touched() {
    let page = r#"<body style="height: 9000px" onclick="say('clicked')" onscroll="say(Math.round(scrollY))">
        <p style="position: fixed">0</p>"#;
    for (shell, slop, coast) in [(Shell::Ios, 10.0, 460.0), (Shell::Android, 7.0, 165.0)] {
        let mut user = on_site(shell, &[("/", page)]);
        let offset =
            |user: &mut User| user.phone.inspect().unwrap().text_lines[0].text.parse::<f64>().unwrap();
        let (from, to) = ([0.5, 0.7], [0.5, 0.7 - 280.0 / 844.0]);
        user.stroke(from, to, ms(100));
        let dragged = offset(&mut user);
        assert!((dragged - (280.0 - slop)).abs() <= 1.0, "{dragged}");
        user.swipe(from, to);
        user.wait(ms(3000));
        let coasted = offset(&mut user) - 2.0 * dragged;
        assert!((coasted - coast).abs() < 10.0, "{coasted}");
        if shell == Shell::Ios {
            user.swipe(from, to);
            user.tap(from);
            assert!(offset(&mut user) < 3.0 * dragged + 1.9 * coasted);
        }
    }
}

#[test]
fn the_keyboard_types_into_the_page_and_resizes_it() {
    let page = r#"<input oninput="say(`${value} in ${innerHeight}`)"><p></p>"#;
    let mut user = on_site(Shell::Ios, &[("/", page)]);
    user.tap([0.5, 0.09]);
    let (q, w, backspace, symbols, done) =
        ([0.05, 0.69], [0.15, 0.69], [0.93, 0.82], [0.1, 0.88], [0.9, 0.63]);
    for key in [q, w, w, backspace, symbols, q] {
        user.tap(key);
    }
    assert!(user.sees("Qw1 in 462"));
    user.tap(done);
    assert!(!user.phone.truth().keyboard_shown);
}

#[test]
fn dialogs_pickers_and_long_presses_reach_the_page() {
    let page = r#"<button onclick="say(confirm('Sure <of> & this?'))" oncontextmenu="say('menu'); return false">Ask</button>
        <select onchange="say(value)"><option>one<option>two<option>three</select><p></p>"#;
    let mut user = on_site(Shell::Ios, &[("/", page)]);
    for (button_x, answer) in [(0.3, "false"), (0.7, "true")] {
        user.tap_text("Ask");
        user.tap([button_x, 0.545]);
        assert!(user.sees(answer));
    }
    user.tap([0.5, 0.16]);
    user.tap([0.5, 0.56]);
    assert!(user.sees("three"));
    user.press([0.5, 0.09], ms(700));
    user.wait(ms(400));
    assert!(user.sees("menu"));
}

#[test]
fn back_walks_the_history_and_leaves_the_app_only_on_android() {
    let pages = [
        ("/", r#"<a href="/item/1" target="_blank">First</a>"#),
        ("/item/1", r#"<button onclick="window.open('/moved')">Next</button>"#),
        ("/moved", "<script>setTimeout(() => location.replace('/item/2'), 50)</script>"),
        ("/item/2", r#"<a href="mailto:shop@example.com">Write</a>"#),
    ];
    for (shell, at_the_end) in [(Shell::Ios, Foreground::App), (Shell::Android, Foreground::Launcher)] {
        let mut user = on_site(shell, &pages);
        user.tap_text("First");
        let next = user.place_of("Next");
        user.press(next, ms(90));
        (0..8).for_each(|_| _ = user.wait(ms(100)));
        user.tap_text("Write");
        assert_eq!(user.foreground(), Foreground::OtherApp);
        user.swipe_to_last_app();
        user.swipe_back();
        assert!(user.sees("Next"));
        user.swipe_back();
        user.swipe_back();
        assert_eq!(user.foreground(), at_the_end);
        assert_eq!(user.phone.truth().screens_reached, ["/", "/item/:id"]);
    }
}

#[test]
fn a_fetched_document_is_a_screen_only_if_it_fills_the_view() {
    let home = r#"<script>const load = async (path) => document.body.insertAdjacentHTML('beforeend', await (await fetch(path)).text())</script>
        <button onclick="load('/row')">More</button><button onclick="load('/about')">About</button>"#;
    let about = r#"<div style="position: fixed; inset: 0; background: #fff">
        <button class="back" onclick="parentElement.remove()">Back</button></div>"#;
    let mut user = on_site(
        Shell::Android,
        &[("/", home), ("/row", "<p style='height: 300px'>row</p>"), ("/about", about)],
    );
    user.tap_text("More");
    user.tap_text("About");
    let page = user.phone.inspect().unwrap();
    assert_eq!((page.route.as_str(), page.tappables.len(), page.text_lines.len()), ("/about", 1, 1));
    user.swipe_back();
    user.wait(ms(300));
    assert!(user.sees("row"));
    assert_eq!(user.phone.truth().screens_reached, ["/", "/about"]);
}

#[test]
fn a_page_reaches_another_host_only_if_the_user_named_it() {
    let (other, requests) = serve("127.0.0.2", &[("/", "<p>other</p>")]);
    let page = format!(
        "<p></p><script>fetch('{other}', {{ mode: 'no-cors' }}).catch(() => say('blocked'))</script>"
    );
    assert!(on_site(Shell::Ios, &[("/", &page)]).sees("blocked"));
    assert_eq!(requests.load(Ordering::Relaxed), 0);
    assert!(User::new(Shell::Ios, AppSource::Url(other)).sees("other"));
}

#[test]
fn an_address_that_does_not_answer_is_refused_with_the_reason() {
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    for (url, reason) in [
        (format!("http://{closed}/"), "CONNECTION_REFUSED"),
        (serve("127.0.0.1", &[]).0, "answered 404"),
        ("shop.html".to_owned(), "not an http"),
    ] {
        let spec = PhoneSpec { shell: Shell::Ios, app: AppSource::Url(url), seed: 1, slow_loading: false };
        let message = Phone::new(spec).err().unwrap().to_string();
        assert!(message.contains(reason), "{message}");
    }
}
