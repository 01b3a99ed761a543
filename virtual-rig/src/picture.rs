//! What a display shows.

/// An image in the panel's portrait orientation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Width in pixels.
    pub width: u32,
    /// Height in pixels.
    pub height: u32,
    /// Three bytes a pixel (red, green, blue), row by row from the top.
    pub rgb: Vec<u8>,
}
