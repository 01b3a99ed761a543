//! What the device shows: its layers, and the transitions between them.

use std::sync::Arc;
use std::time::Duration;

use super::{Device, Life, Wait};
use crate::phone::Foreground;
use crate::phone::compositor::{self, Layer, Scene};
use crate::phone::sheet::Sheet;
use crate::phone::shell::{bars, dialogs, launcher, notes, screens};
use crate::picture::Picture;

const TRANSITION: Duration = Duration::from_millis(300);
/// The display dims this long before it locks.
const DIM_WARNING: Duration = Duration::from_secs(10);
/// How far an app's new screen glides in.
pub const PAGE_GLIDE_PT: f64 = 90.0;

pub struct Transition {
    started: Duration,
    glide_pt: f64,
    from: Scene,
    /// `from`, once somebody has looked.
    drawn: Option<Arc<Picture>>,
}

impl Device {
    pub fn picture(&mut self) -> Arc<Picture> {
        self.with_app(|app| app.catch_up());
        if self.wait.is_none()
            && let Some(picture) = self.with_app(|app| app.picture()).flatten()
        {
            self.app_picture = Some(picture);
        }
        let (scene, moving) = (self.scene(), self.in_transition());
        let Some(transition) = self.transition.as_mut().filter(|_| moving) else {
            return self.compositor.draw(&scene);
        };
        let from = transition.drawn.get_or_insert_with(|| self.compositor.draw(&transition.from));
        let progress = (self.now - transition.started).div_duration_f64(TRANSITION);
        let glide_pt = if scene.panel.landscape { 0.0 } else { transition.glide_pt };
        let to = self.compositor.draw(&scene);
        Arc::new(compositor::between(from, &to, progress, glide_pt, scene.panel))
    }

    /// Call before the change that is to be animated. Changes at the same instant share one transition.
    pub(super) fn begin_transition(&mut self, glide_pt: f64) {
        if self.transition.as_ref().is_none_or(|transition| transition.started != self.now) {
            self.transition =
                Some(Transition { started: self.now, glide_pt, from: self.scene(), drawn: None });
        }
    }

    pub(super) fn in_transition(&self) -> bool {
        self.transition.as_ref().is_some_and(|transition| self.now < transition.started + TRANSITION)
    }

    pub(super) fn scene(&self) -> Scene {
        let panel = self.panel();
        let mut layers = Vec::new();
        // Whether the status bar and the home bar lie on something dark; none if they are not to be drawn.
        let mut dark = Some([true; 2]);
        let sheets = match self.foreground() {
            Foreground::App => {
                dark = self.add_app(&mut layers);
                self.over_app()
            }
            Foreground::Notes => {
                dark = Some([false; 2]);
                vec![self.notes.page(panel), notes::toolbars(panel)]
            }
            Foreground::OtherApp => {
                dark = Some([false; 2]);
                let (title, by_link) = self.other_app;
                vec![screens::other_app(panel, title, by_link.then(|| self.app_name()))]
            }
            Foreground::Launcher => {
                let home = launcher::home(panel, self.app.as_ref().map(|app| app.name()));
                [home]
                    .into_iter()
                    .chain(self.crash_dialog.then(|| dialogs::crash(panel, self.app_name())))
                    .collect()
            }
            Foreground::Switcher => {
                vec![screens::switcher(panel, self.recent_badge().map(|badge| (badge, self.recent)))]
            }
            Foreground::Shade => vec![screens::shade(panel)],
            Foreground::LockScreen => vec![screens::lock(panel, self.now)],
            Foreground::Off => return Scene { panel, layers },
        };
        layers.extend(sheets.into_iter().chain(self.system_sheets(dark)).map(Layer::Sheet));
        Scene { panel, layers }
    }

    fn system_sheets(&self, dark: Option<[bool; 2]>) -> Vec<Sheet> {
        let (mut sheets, panel) = (Vec::new(), self.panel());
        if let Some([top, bottom]) = dark {
            sheets.extend([bars::status(panel, self.now, top), bars::navigation(panel, bottom)]);
        }
        if panel.buttons {
            sheets.push(bars::navigation_buttons(panel));
        }
        if self.cover.is_none() && self.lock_due().is_some_and(|due| due < self.now + DIM_WARNING) {
            sheets.push(screens::veil(panel, "#00000080"));
        }
        sheets
    }

    fn recent_badge(&self) -> Option<launcher::Badge<'_>> {
        match self.recent {
            Foreground::App if self.life == Life::Closed => None,
            Foreground::App => Some(launcher::app_badge(self.app_name())),
            Foreground::Notes => Some(launcher::NOTES),
            _ => launcher::system_badge(self.other_app.0),
        }
    }

    /// Adds the app's own picture or what stands in for it, and says how dark it is under the bars.
    fn add_app(&self, layers: &mut Vec<Layer>) -> Option<[bool; 2]> {
        let panel = self.panel();
        let stand_in = match (self.wait, &self.app_picture) {
            (Some((Wait::Splash, _)), _) | (_, None) => vec![screens::splash(panel, self.app_name())],
            (Some((Wait::Loading { spinner_from }, _)), _) if self.now >= spinner_from => {
                vec![screens::veil(panel, "#fafafa"), screens::spinner(panel, self.now)]
            }
            (_, Some(picture)) => {
                let [above, below] = [0, picture.height - 1].map(|y| row_colour(picture, y));
                layers.push(Layer::App { picture: picture.clone(), area: self.app_area, above, below });
                let has_own_bars = self.app_area == panel.bounds();
                return (!has_own_bars)
                    .then(|| [is_dark(above), is_dark(below) && self.wants.field.is_none()]);
            }
        };
        layers.extend(stand_in.into_iter().map(Layer::Sheet));
        Some([false; 2])
    }

    fn over_app(&self) -> Vec<Sheet> {
        let (mut sheets, panel) = (Vec::new(), self.panel());
        if self.wait.is_some() {
            return sheets;
        }
        sheets.extend(self.wants.dialog.as_ref().map(|dialog| dialogs::app_dialog(panel, dialog)));
        sheets.extend(
            self.wants.picker.as_ref().map(|picker| dialogs::picker(panel, picker, self.first_picker_row)),
        );
        if self.wants.field.is_some() {
            sheets.push(self.keyboard.sheet(panel));
            sheets.extend(self.pressed_key().and_then(|at| self.keyboard.pop_up(panel, at)));
        }
        sheets
    }
}

/// The median colour of a row, which the system's bars take on.
fn row_colour(picture: &Picture, y: u32) -> [u8; 3] {
    let mut row =
        picture.rgb.as_chunks().0[(y * picture.width) as usize..][..picture.width as usize].to_vec();
    *row.select_nth_unstable(picture.width as usize / 2).1
}

fn is_dark([red, green, blue]: [u8; 3]) -> bool {
    0.3 * f64::from(red) + 0.59 * f64::from(green) + 0.11 * f64::from(blue) < 150.0
}
