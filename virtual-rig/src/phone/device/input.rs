//! Gives each touch to the system, the shell's buttons, the pen or the app.

use std::time::Duration;

use super::{Device, Life};
use crate::phone::app::{AppTouch, Reply};
use crate::phone::compositor::Layer;
use crate::phone::finger::Finger;
use crate::phone::geometry::Point;
use crate::phone::sheet::Action;
use crate::phone::shell::dialogs;
use crate::phone::{Foreground, Gesture, Phase, Shell, TouchEvent};

/// How far a system gesture must travel, in points.
const SYSTEM_SWIPE: f64 = 48.0;
/// How far from an edge of the display a system gesture may start, in points.
const EDGE: f64 = 24.0;
/// A swipe up from the home bar that pauses this long opens the switcher.
const SWITCHER_PAUSE: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Left,
    Right,
    Top,
    Bottom,
}

impl Edge {
    /// The system gesture that a move from this edge would be.
    fn gesture(self, travel: Point) -> Option<Gesture> {
        match (self, travel.is_sideways()) {
            (Self::Left, true) if travel.x > 0.0 => Some(Gesture::Back),
            (Self::Right, true) if travel.x < 0.0 => Some(Gesture::Back),
            (Self::Top, false) if travel.y > 0.0 => Some(Gesture::Shade),
            (Self::Bottom, false) if travel.y < 0.0 => Some(Gesture::Home),
            (Self::Bottom, true) if travel.x > 0.0 => Some(Gesture::LastApp),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    System(Edge),
    Shell(Action),
    Pen,
    App,
}

/// The touch in progress.
pub struct Contact {
    finger: Finger,
    owner: Owner,
    /// It began at this edge, and its owner hears nothing until it proves not to be a system gesture.
    held_back: Option<Edge>,
}

impl Device {
    pub fn touch(&mut self, event: TouchEvent) {
        let at = self.panel().locate(event.at_mm);
        if event.phase == Phase::Down {
            return self.finger_down(at);
        }
        let Some(mut contact) = self.contact.take() else { return };
        self.last_used = self.now;
        contact.finger.move_to(self.now, at);
        if contact.finger.dragging || event.phase == Phase::Up {
            self.release(&mut contact);
        }
        if contact.finger.dragging {
            self.tell_owner(&contact, AppTouch::Move);
        }
        if event.phase == Phase::Up { self.finger_up(contact) } else { self.contact = Some(contact) }
    }

    pub(super) fn long_press_due(&self) -> Option<Duration> {
        self.contact.as_ref()?.finger.long_press_due()
    }

    pub(super) fn long_press(&mut self) {
        let Some(mut contact) = self.contact.take() else { return };
        contact.finger.held = true;
        if contact.held_back.is_none() {
            self.tell_owner(&contact, AppTouch::LongPress);
        }
        self.contact = Some(contact);
    }

    /// Where the finger is, if it is on a key.
    pub(super) fn pressed_key(&self) -> Option<Point> {
        let on_key = |contact: &&Contact| matches!(contact.owner, Owner::Shell(Action::Key(_)));
        self.contact.as_ref().filter(on_key).map(|contact| contact.finger.start())
    }

    fn finger_down(&mut self, at: Point) {
        if !self.panel().bounds().contains(at) {
            return;
        }
        self.last_used = self.now;
        self.with_app(|app| app.catch_up());
        let finger = Finger::down(self.panel.shell, self.now, at);
        let contact = Contact { finger, owner: self.owner_at(at), held_back: self.edge_at(at) };
        if contact.held_back.is_none() {
            self.tell_owner(&contact, AppTouch::Down);
        }
        self.contact = Some(contact);
    }

    fn owner_at(&self, at: Point) -> Owner {
        let action = self.scene().layers.iter().rev().find_map(|layer| match layer {
            Layer::Sheet(sheet) => sheet.action_at(at),
            Layer::App { .. } => None,
        });
        match (action, self.foreground()) {
            (Some(action @ (Action::Back | Action::Home | Action::Recents)), _) => Owner::Shell(action),
            _ if self.in_transition() => Owner::Shell(Action::Nothing),
            (Some(action), _) => Owner::Shell(action),
            (None, Foreground::Notes) => Owner::Pen,
            (None, Foreground::App) if self.wait.is_none() && self.app_area.contains(at) => Owner::App,
            _ => Owner::Shell(Action::Nothing),
        }
    }

    fn edge_at(&self, at: Point) -> Option<Edge> {
        let panel = self.panel();
        let android = panel.shell == Shell::Android;
        match self.foreground() {
            Foreground::Off | Foreground::LockScreen => None,
            _ if at.y < panel.safe_area().y.max(EDGE / 2.0) => Some(Edge::Top),
            _ if panel.buttons => None,
            _ if at.y > panel.safe_area().bottom() => Some(Edge::Bottom),
            front if at.x < EDGE && (android || front == Foreground::App) => Some(Edge::Left),
            _ if at.x > panel.bounds().width - EDGE && android => Some(Edge::Right),
            _ => None,
        }
    }

    /// Decides whose a touch from an edge is.
    fn release(&mut self, contact: &mut Contact) {
        let Some(edge) = contact.held_back.take() else { return };
        if contact.finger.dragging && edge.gesture(contact.finger.travel()).is_some() {
            contact.owner = Owner::System(edge);
        }
        self.tell_owner(contact, AppTouch::Down);
    }

    fn tell_owner(&mut self, Contact { finger, owner, .. }: &Contact, touch: AppTouch) {
        match (owner, touch) {
            (Owner::App, _) => _ = self.with_app(|app| app.touch(touch, finger)),
            (Owner::Pen, AppTouch::Down) => self.notes.marks.push(vec![finger.start()]),
            (Owner::Pen, AppTouch::Move) => self.notes.extend_mark(finger.at()),
            _ => {}
        }
    }

    fn finger_up(&mut self, contact: Contact) {
        let finger = &contact.finger;
        let mut gesture = finger.gesture(self.last_tap.take().as_ref());
        self.last_tap = (gesture == Gesture::Tap).then(|| finger.clone());
        let system = match contact.owner {
            Owner::System(edge) => edge_gesture(edge, finger),
            Owner::Shell(_) if finger.dragging => {
                self.swipe_shell(finger.travel());
                None
            }
            Owner::Shell(action) => self.tap_shell(action, gesture == Gesture::DoubleTap),
            Owner::Pen | Owner::App => {
                self.tell_owner(&contact, AppTouch::Up(gesture));
                None
            }
        };
        if let Some(system) = system {
            self.perform(system);
            gesture = system;
        }
        self.truth.gestures.push(gesture);
    }

    /// Presses one of the shell's buttons, or says which system gesture it stands for.
    fn tap_shell(&mut self, action: Action, doubled: bool) -> Option<Gesture> {
        match action {
            _ if self.cover == Some(Foreground::Off) => self.set_cover(Some(Foreground::LockScreen)),
            _ if self.cover == Some(Foreground::LockScreen) => {}
            Action::Nothing => {}
            Action::Back => return Some(Gesture::Back),
            Action::Home => return Some(Gesture::Home),
            Action::Recents if self.front == Foreground::Switcher => return Some(Gesture::LastApp),
            Action::Recents => return Some(Gesture::Recents),
            Action::Open(app) => self.open(app),
            Action::OpenOther(title) => self.open_other(title, false),
            Action::Key(key) => {
                let reply = self.keyboard.press(key, doubled, self.panel.shell)?;
                self.reply(reply);
            }
            Action::Reply(reply) => self.reply(reply),
            Action::UndoMark => _ = self.notes.marks.pop(),
            Action::NewNote => self.notes.marks.clear(),
            Action::DismissCrash => self.dismiss_crash(),
        }
        None
    }

    fn swipe_shell(&mut self, travel: Point) {
        let upwards = !travel.is_sideways() && travel.y < -SYSTEM_SWIPE;
        match (self.foreground(), &self.wants.picker) {
            (Foreground::LockScreen | Foreground::Shade, _) if upwards => self.set_cover(None),
            (Foreground::Switcher, _) if upwards && self.recent == Foreground::App => self.close_app(),
            (Foreground::App, Some(picker)) => {
                self.first_picker_row =
                    dialogs::scrolled_picker(self.panel, picker, self.first_picker_row, travel.y);
            }
            _ => {}
        }
    }

    fn perform(&mut self, gesture: Gesture) {
        match gesture {
            Gesture::Back | Gesture::Home if self.cover.is_some() => self.set_cover(None),
            Gesture::Back | Gesture::Home if self.crash_dialog => self.dismiss_crash(),
            Gesture::Back => self.back(),
            Gesture::Home => self.open(Foreground::Launcher),
            Gesture::Recents => self.open(Foreground::Switcher),
            Gesture::LastApp => self.open(self.last_app()),
            Gesture::Shade => self.set_cover(Some(Foreground::Shade)),
            _ => {}
        }
    }

    /// From the launcher, the app used last; from a system app, ours, which was used before it.
    fn last_app(&self) -> Foreground {
        match self.front {
            Foreground::Launcher | Foreground::Switcher => self.recent,
            _ => Foreground::App,
        }
    }

    fn back(&mut self) {
        let android = self.panel.shell == Shell::Android;
        match self.front {
            Foreground::App if self.life == Life::Frozen => {}
            Foreground::App if self.wants.picker.is_some() => self.reply(Reply::Pick(None)),
            Foreground::App if android && self.wants.field.is_some() && self.wants.dialog.is_none() => {
                self.reply(Reply::HideKeyboard);
            }
            Foreground::App if self.wants.dialog.is_some() => {
                if android {
                    self.reply(Reply::Dialog { accept: false });
                }
            }
            Foreground::App => {
                if self.with_app(|app| app.back()) == Some(false) && android {
                    self.open(Foreground::Launcher);
                }
            }
            Foreground::OtherApp if self.other_app.1 => self.open(Foreground::App),
            _ => self.open(Foreground::Launcher),
        }
    }

    fn reply(&mut self, reply: Reply) {
        self.with_app(|app| app.reply(reply));
    }

    fn dismiss_crash(&mut self) {
        self.begin_transition(0.0);
        self.crash_dialog = false;
    }
}

fn edge_gesture(edge: Edge, finger: &Finger) -> Option<Gesture> {
    match edge.gesture(finger.travel()).filter(|_| finger.travel().length() >= SYSTEM_SWIPE)? {
        Gesture::Home if finger.has_paused(SWITCHER_PAUSE) => Some(Gesture::Recents),
        gesture => Some(gesture),
    }
}
