use super::*;

/// Each planted fault and the taps that set it off. Icons are named in [`follow`].
const FAULTS: [(&str, &[&str]); 12] = [
    ("blank-offers", &["Offers"]),
    ("slow-stores", &["Stores"]),
    ("error-reviews", &["Ember mug", "Reviews"]),
    ("notch-photo", &["Ember mug", "photo"]),
    ("spinner-history", &["Account", "Order history"]),
    ("crash-gift-cards", &["Account", "Gift cards"]),
    ("cut-off-returns", &["Account", "Help", "Returns"]),
    ("freeze-sort", &["Browse", "Mugs", "sort", "Best rated"]),
    ("freeze-storage", &["Account", "Settings", "Storage", "Check for updates"]),
    ("blank-licence", &["Account", "Settings", "About", "Licence"]),
    ("crash-quantity", &["Ember mug", "Add to basket", "View basket", "plus", "plus"]),
    ("error-voucher", &["Ember mug", "Add to basket", "View basket", "Use a voucher", "Apply"]),
];

fn follow(user: &mut User, taps: &[&str]) {
    for tap in taps {
        match *tap {
            "photo" => user.tap([0.5, 0.3]),
            "sort" => user.tap([0.93, 0.09]),
            "plus" => user.tap([0.9, 0.18]),
            text => user.tap_text(text),
        }
    }
}

/// Swipes the app away in the switcher, and taps its icon.
fn relaunch(user: &mut User) {
    user.stroke([0.5, 0.99], [0.5, 0.6], ms(400));
    user.swipe([0.5, 0.6], [0.5, 0.2]);
    user.swipe_home();
    user.tap([0.85, 0.36]);
    user.wait(ms(1000));
}

fn try_every_fault(app: AppSource) -> PhoneTruth {
    let mut user = User::new(Shell::Ios, app);
    for (_, taps) in FAULTS {
        follow(&mut user, taps);
        relaunch(&mut user);
    }
    user.phone.truth()
}

#[test]
fn every_fault_in_the_readme_can_be_set_off_by_touch() {
    let truth = try_every_fault(AppSource::Demo);
    assert_eq!(truth.faults_triggered, FAULTS.map(|(name, _)| name));
    assert_eq!(truth.crashes, 2);
    let readme = include_str!("../../../demo-shop/README.md");
    assert!(FAULTS.iter().all(|(name, _)| readme.contains(name)));
}

#[test]
fn the_healthy_shop_has_no_faults() {
    let truth = try_every_fault(AppSource::HealthyDemo);
    assert_eq!((truth.faults_triggered.len(), truth.crashes), (0, 0));
    assert!(truth.screens_reached.contains(&"/#gift-cards".to_owned()));
}

#[test]
fn a_frozen_app_ignores_touches_until_it_is_left_and_reopened() {
    let mut user = User::new(Shell::Ios, AppSource::Demo);
    follow(&mut user, &["Browse", "Mugs", "sort", "Best rated"]);
    let frozen = user.wait(ms(0));
    user.tap([0.5, 0.3]);
    user.swipe_back();
    assert!(Arc::ptr_eq(&frozen, &user.wait(ms(0))));
    user.swipe_home();
    user.swipe_to_last_app();
    user.wait(ms(1000));
    assert!(user.sees("Popular this week"));
}

#[test]
fn a_host_that_falls_behind_simulated_time_does_not_crash_the_app() {
    let mut user = User::new(Shell::Ios, AppSource::HealthyDemo);
    std::thread::sleep(Duration::from_secs(6));
    relaunch(&mut user);
    user.tap_text("Offers");
    assert_eq!((user.screen().as_str(), user.phone.truth().crashes), ("/#offers", 0));
}
