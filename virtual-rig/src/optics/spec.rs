//! The figures of the simulated cameras.

use std::time::Duration;

/// A camera, its mount and the light that it works in.
#[derive(Clone, Debug, PartialEq)]
pub struct CameraSpec {
    /// Frame width and height in pixels.
    pub size: [usize; 2],
    /// Time from one frame to the next.
    pub frame_period: Duration,
    /// Time from exposure until the host has the frame.
    pub delay: Duration,
    /// How long the shutter is open, which smears a moving arm.
    pub shutter: Duration,
    /// Diagonal field of view before distortion.
    pub diagonal_view_deg: f64,
    /// Height of the lens above the glass.
    pub height_mm: f64,
    /// Angle of the optical axis from vertical. The seed picks which way it leans.
    pub off_vertical_deg: f64,
    /// Radial distortion, on coordinates divided by the focal length.
    pub k1: f64,
    /// Standard deviation of the blur when in focus.
    pub blur_px: f64,
    /// Standard deviation of the sensor's noise, in grey levels.
    pub noise_levels: f32,
    /// Peak of the lamp's reflection in the glass, in grey levels.
    pub glare_levels: f32,
    /// Amplitude of the panel's dimming bands, as a fraction of its brightness.
    pub pwm_depth: f32,
    /// Whether exposure and focus can be locked.
    pub lockable: bool,
    /// Extra blur at the worst moment of a focus hunt. Zero for a lens that stays put.
    pub hunting_blur_px: f64,
}

impl CameraSpec {
    /// The camera behind every published figure.
    pub fn reference() -> Self {
        Self {
            size: [1920, 1080],
            frame_period: Duration::from_secs(1) / 30,
            delay: Duration::from_millis(100),
            shutter: Duration::from_millis(8),
            diagonal_view_deg: 78.0,
            height_mm: 220.0,
            off_vertical_deg: 10.0,
            k1: -0.1,
            blur_px: 0.7,
            noise_levels: 2.0,
            glare_levels: 38.0,
            pwm_depth: 0.015,
            lockable: true,
            hunting_blur_px: 0.0,
        }
    }

    /// A webcam that has fallen to 15 fps in room light and can lock neither exposure nor focus.
    pub fn cheap() -> Self {
        Self {
            frame_period: Duration::from_secs(1) / 15,
            shutter: Duration::from_millis(25),
            noise_levels: 3.2,
            glare_levels: 52.0,
            pwm_depth: 0.02,
            lockable: false,
            hunting_blur_px: 2.2,
            ..Self::reference()
        }
    }
}
