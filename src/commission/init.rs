//! Writes a first `rig.toml` from a few answers.

use std::io::{BufRead, Read, Write};
use std::path::Path;
use std::sync::Arc;

use firmware_bridge::{ArmError, Identity, Link, SerialLink, Stop, WallClock, identify};

use super::{Attached, CommissionError, Host, Result, Template};
use crate::config::RigConfig;

/// The values of `phone.os`.
pub const SYSTEMS: [&str; 2] = ["android", "ios"];
/// The values of `phone.navigation`.
pub const NAVIGATIONS: [&str; 2] = ["gestures", "buttons"];

const TRIES: usize = 3;
const LONGEST_ANSWER_BYTES: u64 = 4096;

/// What is known without asking. Given a port, a camera and a system, the rest takes its usual value.
#[derive(Clone, Default)]
pub struct Answers {
    /// The machine's serial port.
    pub port: Option<String>,
    /// The sort of machine.
    pub machine: Option<Template>,
    /// The camera's source.
    pub camera: Option<String>,
    /// One of [`SYSTEMS`].
    pub os: Option<String>,
    /// One of [`NAVIGATIONS`].
    pub navigation: Option<String>,
}

/// Asks the controller on `port` what it is, which reboots most boards and moves nothing.
pub fn probe(port: &str) -> Result<Option<Identity>> {
    let open = |baud| Ok::<Box<dyn Link>, ArmError>(Box::new(SerialLink::open_port(port, baud)?));
    Ok(identify(open, Arc::new(WallClock::new()), Stop::default())?)
}

/// Finds out what is on a port, as [`probe`] does.
pub type Probe<'a> = &'a dyn Fn(&str) -> Result<Option<Identity>>;

/// A conversation with the user.
pub struct Interview<'a> {
    /// Whose ports and cameras are offered.
    pub host: Host,
    /// Used on the chosen port and on no other. Without it, the user names the machine.
    pub probe: Option<Probe<'a>>,
    /// Where answers come from, one a line.
    pub input: &'a mut dyn BufRead,
    /// Where questions go.
    pub output: &'a mut dyn Write,
}

/// An answer on offer, and how it is shown.
type Choice = (String, String);

impl Interview<'_> {
    /// Asks for what is not `known`, and writes the file. An existing one is refused unless `replace`.
    pub fn write_rig_file(&mut self, known: Answers, path: &Path, replace: bool) -> Result<RigConfig> {
        if !replace && path.symlink_metadata().is_ok() {
            return Err(CommissionError::Exists(path.into()));
        }
        let asks = known.port.is_none() || known.camera.is_none() || known.os.is_none();
        let listing = self.host.list();
        if let Some(hint) = listing.hint {
            self.say(hint);
        }
        let port = self.device(known.port, "Which port is the machine on?", "--port", &listing.ports)?;
        let identity = self.identify(&port)?;
        let template = self.template(known.machine, identity.as_ref(), asks)?;
        let camera =
            self.device(known.camera, "Which camera watches the phone?", "--camera", &listing.cameras)?;
        let os = known.os.map_or_else(|| self.word("What does the phone run?", "--os", SYSTEMS), Ok)?;
        let navigation = match known.navigation {
            Some(navigation) => navigation,
            None if asks && os == "android" => {
                self.word("How does it go back?", "--navigation", NAVIGATIONS)?
            }
            None => NAVIGATIONS[0].into(),
        };

        let mut file = template.document();
        file.set("machine", "port", port);
        if let Some(identity) = identity {
            file.set("machine", "baud", i64::from(identity.baud));
        }
        file.set("camera", "source", camera);
        file.set("phone", "os", os);
        file.set("phone", "navigation", navigation);
        file.save(path, replace)
    }

    fn identify(&mut self, port: &str) -> Result<Option<Identity>> {
        let Some(probe) = self.probe else { return Ok(None) };
        self.say(&format!("Asking what is on {port}. This restarts most boards and takes up to 15 s."));
        let identity = probe(port)?.ok_or_else(|| CommissionError::Unidentified(port.into()))?;
        self.say(&format!("Found {} at {} baud.", identity.firmware, identity.baud));
        Ok(Some(identity))
    }

    fn template(
        &mut self,
        named: Option<Template>,
        identity: Option<&Identity>,
        asks: bool,
    ) -> Result<Template> {
        let fits = |template: &Template| identity.is_none_or(|identity| identity.kind == template.kind);
        if let Some(template) = named {
            return match identity.filter(|_| !fits(&template)) {
                Some(other) => Err(CommissionError::WrongMachine {
                    firmware: other.firmware.clone(),
                    machine: template.name,
                }),
                None => Ok(template),
            };
        }
        let fitting: Vec<_> = Template::ALL.into_iter().filter(fits).collect();
        if fitting.len() == 1 || identity.is_some() && !asks {
            return Ok(fitting[0]);
        }
        let choices: Vec<_> =
            fitting.iter().map(|it| (it.name.into(), format!("{}: {}", it.name, it.summary()))).collect();
        self.choose("Which machine is it?", "--machine", &choices, |name| Template::named(name).filter(fits))
    }

    /// A device is never chosen for the user, even if it is the only one: it may be something else.
    fn device(
        &mut self,
        known: Option<String>,
        question: &str,
        flag: &'static str,
        devices: &[Attached],
    ) -> Result<String> {
        let path_of = |device: &Attached| device.path.display().to_string();
        let choices: Vec<_> = devices.iter().map(|device| (path_of(device), device.to_string())).collect();
        let question = format!(
            "{question} {}",
            if devices.is_empty() {
                "None is listed: type its address."
            } else {
                "Type a number or an address."
            }
        );
        let typed = known.map_or_else(
            || self.choose(&question, flag, &choices, |text| text.contains('/').then(|| text.into())),
            Ok,
        )?;
        // A name such as /dev/ttyUSB0 may belong to another device after the next boot.
        Ok(devices.iter().find(|device| Path::new(&typed) == device.node).map_or(typed, path_of))
    }

    fn word(&mut self, question: &str, flag: &'static str, words: [&str; 2]) -> Result<String> {
        let accept =
            |text: &str| words.into_iter().find(|word| word.eq_ignore_ascii_case(text)).map(String::from);
        self.choose(question, flag, &words.map(|word| (word.into(), word.into())), accept)
    }

    /// Takes the number of a choice, or any text that `accept` does.
    fn choose<T>(
        &mut self,
        question: &str,
        flag: &'static str,
        choices: &[Choice],
        accept: impl Fn(&str) -> Option<T>,
    ) -> Result<T> {
        let menu: String =
            (1..).zip(choices).map(|(number, (_, shown))| format!("\n  {number}  {shown}")).collect();
        for _ in 0..TRIES {
            self.say(&format!("{question}{menu}"));
            let mut line = String::new();
            if (&mut self.input).take(LONGEST_ANSWER_BYTES).read_line(&mut line)? == 0 {
                break;
            }
            let numbered =
                line.trim().parse::<usize>().ok().and_then(|number| choices.get(number.checked_sub(1)?));
            if let Some(answer) = accept(numbered.map_or(line.trim(), |(value, _)| value)) {
                return Ok(answer);
            }
        }
        Err(CommissionError::Unanswered { flag })
    }

    fn say(&mut self, text: &str) {
        // Answers may be piped in by something that reads no questions.
        let _ = writeln!(self.output, "{text}");
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use firmware_bridge::MachineKind;

    use super::*;
    use crate::commission::host::tests::FakeHost;
    use crate::config::{Navigation, Os};

    /// The outcome on a host with two GRBL boards and a camera, and the ports that were probed.
    fn interview(fake: &FakeHost, known: Answers, typed: &str) -> (Result<RigConfig>, Vec<String>) {
        let probed = RefCell::new(Vec::new());
        let probe = |port: &str| {
            probed.borrow_mut().push(port.to_owned());
            Ok(Some(Identity { kind: MachineKind::Grbl, baud: 57_600, firmware: "Grbl 1.1h".into() }))
        };
        let mut interview = Interview {
            host: fake.host(),
            probe: Some(&probe),
            input: &mut typed.as_bytes(),
            output: &mut Vec::new(),
        };
        (interview.write_rig_file(known, &fake.path("rig.toml"), false), probed.take())
    }

    fn lab() -> FakeHost {
        let fake = FakeHost::new();
        fake.plug("1-1", "1a86", "12", &["ttyUSB0"]);
        fake.plug("1-2", "1a86", "12", &["ttyUSB1"]);
        fake.plug("2-1", "046d", "480", &["video0", "video1"]);
        fake
    }

    fn flags(fake: &FakeHost) -> Answers {
        let port = fake.path("dev/ttyUSB0").display().to_string();
        Answers {
            port: Some(port),
            camera: Some("a \"clip\"\n.mp4".into()),
            os: Some("ios".into()),
            ..Answers::default()
        }
    }

    #[test]
    fn only_the_chosen_port_is_probed_and_a_slip_is_asked_again() {
        let (config, probed) = interview(&lab(), Answers::default(), "7\n2\n3\n1\nAndroid\n2\n");
        let RigConfig { machine, camera, phone, .. } = config.unwrap();
        assert!(machine.port.ends_with("by-path/usb-1-2-0") && camera.source.ends_with("by-path/usb-2-1-0"));
        assert_eq!((machine.baud(), machine.pen.is_some(), probed), (57_600, true, vec![machine.port]));
        assert_eq!((phone.os, phone.navigation), (Os::Android, Navigation::Buttons));
    }

    #[test]
    fn flags_need_no_questions_and_a_node_becomes_its_usb_path() {
        let fake = lab();
        let config = interview(&fake, flags(&fake), "").0.unwrap();
        assert!(config.machine.port.ends_with("by-path/usb-1-1-0"));
        assert_eq!(config.camera.source, "a \"clip\"\n.mp4");
    }

    #[test]
    fn nothing_is_probed_without_a_choice_or_when_the_file_exists() {
        let fake = lab();
        let (outcome, probed) = interview(&fake, Answers::default(), "\n");
        assert!(outcome.unwrap_err().to_string().contains("--port") && probed.is_empty());
        fake.write("rig.toml", "# mine");
        let (outcome, probed) = interview(&fake, flags(&fake), "");
        assert!(outcome.unwrap_err().to_string().contains("--force") && probed.is_empty());
    }

    #[test]
    fn a_machine_that_the_controller_contradicts_is_refused() {
        let fake = lab();
        let (outcome, _) =
            interview(&fake, Answers { machine: Template::named("dobot"), ..flags(&fake) }, "");
        assert!(outcome.unwrap_err().to_string().contains("Grbl 1.1h") && !fake.path("rig.toml").exists());
    }
}
