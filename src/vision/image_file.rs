//! PNG, JPEG and WebP files, as phones and cameras save them.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbImage};
use opencv::core::{Mat, Vector};
use opencv::prelude::*;
use opencv::{imgcodecs, imgproc};

use super::VisionError;

const MAX_MEGABYTES: u64 = 100;
const MAX_MEGAPIXELS: u64 = 65;
const SIDE_PX: std::ops::RangeInclusive<u32> = 16..=30_000;

/// Reads an image as 8-bit BGR, turned as its EXIF data says, with white behind what is transparent.
///
/// Files over 100 MB or 65 megapixels are refused before they are decoded.
pub fn read(path: &Path) -> Result<Mat, VisionError> {
    let rgb = file_bytes(path)
        .and_then(|bytes| decode(&bytes))
        .map_err(|reason| VisionError::UnreadableImage { path: path.into(), reason })?;
    let flat = Mat::from_slice(rgb.as_raw())?;
    let mut bgr = Mat::default();
    imgproc::cvt_color_def(&flat.reshape(3, rgb.height() as i32)?, &mut bgr, imgproc::COLOR_RGB2BGR)?;
    Ok(bgr)
}

/// Writes `image` in the format that the extension names, and makes its folder if need be.
pub fn write(path: &Path, image: &Mat) -> Result<(), VisionError> {
    let unwritable = |reason: String| VisionError::UnwritableImage { path: path.into(), reason };
    let extension = format!(".{}", path.extension().unwrap_or_default().to_string_lossy());
    let mut bytes = Vector::new();
    imgcodecs::imencode_def(&extension, image, &mut bytes)
        .map_err(|_| unwritable("its name must end in .png, .jpg or .webp".into()))?;
    fs::create_dir_all(path.parent().unwrap_or(Path::new("")))
        .and_then(|()| fs::write(path, bytes.as_slice()))
        .map_err(|error| unwritable(error.to_string()))
}

fn file_bytes(path: &Path) -> Result<Vec<u8>, String> {
    let inaccessible = |error| format!("{error}; check its name and permissions");
    let metadata = fs::metadata(path).map_err(inaccessible)?;
    if !metadata.is_file() {
        return Err("it is a folder or a device; name the image files themselves".into());
    }
    if metadata.len() > MAX_MEGABYTES * 1_000_000 {
        return Err(format!("it is over the limit of {MAX_MEGABYTES} MB; scale it down"));
    }
    fs::read(path).map_err(inaccessible)
}

fn decode(bytes: &[u8]) -> Result<RgbImage, String> {
    let damaged = |error: ImageError| {
        format!("it is damaged ({}); copy or save it again", error.to_string().trim_end())
    };
    let format = match image::guess_format(bytes) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)) => format,
        _ => return Err("it is not a PNG, JPEG or WebP image; convert it to one of those".into()),
    };
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    check_size(decoder.dimensions())?;
    if format == ImageFormat::Jpeg && !jpeg_is_complete(bytes) {
        return Err("it is cut short; copy or save it again".into());
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation);
    Ok(on_white(image))
}

fn check_size((width, height): (u32, u32)) -> Result<(), String> {
    let (shortest, longest) = (*SIDE_PX.start(), *SIDE_PX.end());
    if width.min(height) < shortest {
        return Err(format!("{width} x {height} pixels is too small; each side needs at least {shortest}"));
    }
    if width.max(height) > longest || u64::from(width) * u64::from(height) > MAX_MEGAPIXELS * 1_000_000 {
        return Err(format!(
            "{width} x {height} pixels is over the limit of {MAX_MEGAPIXELS} megapixels and {longest} a side; \
             scale it down"
        ));
    }
    Ok(())
}

/// Whether the picture's end marker is there. The decoder would paint a missing part grey.
fn jpeg_is_complete(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xDA;
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
    // Step over the headers, since a thumbnail inside one has an end marker of its own.
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let [0xFF, marker, high, low, ..] = *rest
        && !matches!(marker, START_OF_SCAN | 0xFF)
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).rev().any(|pair| pair == END_OF_IMAGE)
}

fn on_white(image: DynamicImage) -> RgbImage {
    if !image.color().has_alpha() {
        return image.into_rgb8();
    }
    let rgba = image.into_rgba8();
    let mut rgb = RgbImage::new(rgba.width(), rgba.height());
    for (to, from) in rgb.chunks_exact_mut(3).zip(rgba.chunks_exact(4)) {
        let blend = |value: u8| 255 - (u16::from(255 - value) * u16::from(from[3]) / 255) as u8;
        to.copy_from_slice(&[blend(from[0]), blend(from[1]), blend(from[2])]);
    }
    rgb
}

#[cfg(test)]
mod tests {
    use image::codecs::jpeg::JpegEncoder;
    use image::{GrayImage, ImageEncoder, Luma, Rgb, Rgba, RgbaImage};
    use opencv::core::Vec3b;

    use super::*;

    fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        image.into().write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    }

    fn read_bytes(bytes: &[u8]) -> Result<Mat, VisionError> {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        read(file.path())
    }

    fn pixel(image: &Mat, x: i32, y: i32) -> [u8; 3] {
        image.at_2d::<Vec3b>(y, x).unwrap().0
    }

    fn busy_picture() -> RgbImage {
        RgbImage::from_fn(96, 64, |x, y| Rgb([(x * y) as u8, (x * 7) as u8, (y * 13) as u8]))
    }

    #[test]
    fn transparency_shows_white_and_colours_are_bgr() {
        let picture = RgbaImage::from_fn(32, 16, |x, _| Rgba([200, 0, 0, if x < 16 { 255 } else { 0 }]));
        for format in [ImageFormat::Png, ImageFormat::WebP] {
            let image = read_bytes(&encoded(picture.clone(), format)).unwrap();
            assert_eq!([pixel(&image, 0, 0), pixel(&image, 31, 0)], [[0, 0, 200], [255; 3]]);
        }
    }

    #[test]
    fn grey_gets_three_channels() {
        let image = read_bytes(&encoded(GrayImage::from_pixel(16, 16, Luma([90])), ImageFormat::Png));
        assert_eq!(pixel(&image.unwrap(), 5, 5), [90; 3]);
    }

    #[test]
    fn exif_rotation_is_applied() {
        let turn_clockwise = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
        let left_is_white = RgbImage::from_fn(64, 32, |x, _| Rgb([if x < 32 { 255 } else { 0 }; 3]));
        let mut bytes = Vec::new();
        let mut encoder = JpegEncoder::new(&mut bytes);
        encoder.set_exif_metadata(turn_clockwise.to_vec()).unwrap();
        encoder.encode_image(&left_is_white).unwrap();
        let image = read_bytes(&bytes).unwrap();
        assert_eq!((image.cols(), image.rows()), (32, 64));
        assert!(pixel(&image, 16, 8)[0] > 240 && pixel(&image, 16, 56)[0] < 15);
    }

    #[test]
    fn a_file_cut_short_is_refused_in_every_format() {
        for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP] {
            let bytes = encoded(busy_picture(), format);
            assert!(read_bytes(&bytes).is_ok());
            for length in [0, 3, 20, bytes.len() / 2] {
                assert!(read_bytes(&bytes[..length]).is_err(), "{format:?} at {length}");
            }
        }
    }

    #[test]
    fn a_huge_picture_is_refused_by_its_header() {
        let mut bytes = encoded(busy_picture(), ImageFormat::Jpeg);
        let frame_header = bytes.windows(2).position(|pair| pair == [0xFF, 0xC0]).unwrap();
        bytes[frame_header + 5..][..4].copy_from_slice(&[0x30, 0, 0x30, 0]);
        let message = read_bytes(&bytes).unwrap_err().to_string();
        assert!(message.contains("12288 x 12288") && message.contains("scale it down"), "{message}");
    }

    #[test]
    fn a_folder_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        assert!(read(folder.path()).unwrap_err().to_string().contains("folder"));
    }
}
