//! Frames as they arrive, and their decoding.

use opencv::core::{Mat, Rect, Vec2b, Vec3b};
use opencv::prelude::*;
use opencv::{imgcodecs, imgproc};

use super::jpeg::{Jpeg, JpegError};

const MAX_SIDE_PX: u32 = 5000;
const MIN_SIDE_PX: u32 = 32;

/// A frame that nobody has asked for yet.
pub enum Encoded {
    Jpeg(Jpeg),
    Yuyv { size: [u32; 2], bytes: Vec<u8> },
    Nv12 { size: [u32; 2], bytes: Vec<u8> },
    Bgr(Mat),
}

/// Why a frame is skipped.
#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error(transparent)]
    Jpeg(#[from] JpegError),
    #[error("{} x {} pixels is outside the limits of {MIN_SIDE_PX} to {MAX_SIDE_PX} a side", .0[0], .0[1])]
    Size([u32; 2]),
    #[error("a picture cannot be decoded")]
    Undecodable(#[from] opencv::Error),
}

impl Encoded {
    /// The frame as 8-bit BGR.
    pub fn decode(&self) -> Result<Mat, Flaw> {
        match self {
            Self::Jpeg(jpeg) => decode_jpeg(jpeg),
            Self::Yuyv { size, bytes } => {
                let [width, height] = checked_size(*size)?;
                convert::<Vec2b>(bytes, width, height, imgproc::COLOR_YUV2BGR_YUYV)
            }
            Self::Nv12 { size, bytes } => {
                let [width, height] = checked_size(*size)?;
                convert::<u8>(bytes, width, height * 3 / 2, imgproc::COLOR_YUV2BGR_NV12)
            }
            Self::Bgr(image) => Ok(image.try_clone()?),
        }
    }
}

pub fn checked_size(size: [u32; 2]) -> Result<[i32; 2], Flaw> {
    let allowed = size.iter().all(|side| (MIN_SIDE_PX..=MAX_SIDE_PX).contains(side));
    allowed.then(|| size.map(|side| side as i32)).ok_or(Flaw::Size(size))
}

fn decode_jpeg(jpeg: &Jpeg) -> Result<Mat, Flaw> {
    let [width, height] = checked_size(jpeg.size)?;
    let flags = imgcodecs::IMREAD_COLOR | imgcodecs::IMREAD_IGNORE_ORIENTATION;
    let image = imgcodecs::imdecode(&jpeg.bytes.as_slice(), flags)?;
    // When the data runs out early, the decoder paints the rest exactly mid-grey and reports success.
    let is_filler = |x: i32, y: i32| -> opencv::Result<bool> {
        let corner = image.roi(Rect::new(x, y, 14, 4))?.try_clone()?;
        Ok(corner.data_typed::<Vec3b>()?.iter().all(|pixel| pixel.0 == [128; 3]))
    };
    if is_filler(width - 14, height - 4)? && !is_filler(0, 0)? {
        return Err(JpegError::Damaged.into());
    }
    Ok(image)
}

fn convert<Element: DataType>(bytes: &[u8], columns: i32, rows: i32, code: i32) -> Result<Mat, Flaw> {
    // A driver's buffer may be longer than the picture.
    let length = (columns * rows) as usize * size_of::<Element>();
    let raw = Mat::new_rows_cols_with_bytes::<Element>(rows, columns, bytes.get(..length).unwrap_or(bytes))?;
    let mut image = Mat::default();
    imgproc::cvt_color_def(&raw, &mut image, code)?;
    Ok(image)
}
