//! Cuts whole JPEG pictures out of a byte stream, and notices those that lost bytes on the way.
//!
//! It follows the JPEG markers and ignores what lies between pictures, because cameras get
//! multipart boundaries and lengths wrong in many ways.

use std::io::{self, BufRead, Read};

const MAX_MEGABYTES: usize = 16;

const START_OF_IMAGE: u8 = 0xD8;
const END_OF_IMAGE: u8 = 0xD9;
const FIRST_RESTART: u8 = 0xD0;
const LAST_RESTART: u8 = 0xD7;
const START_OF_SCAN: u8 = 0xDA;
/// Follows a data byte that happens to be 0xFF.
const STUFFING: u8 = 0x00;

/// A picture whose structure is sound.
pub struct Jpeg {
    pub bytes: Vec<u8>,
    /// Width and height as the header states them.
    pub size: [u32; 2],
}

/// Why no picture came.
#[derive(Debug, thiserror::Error)]
pub enum JpegError {
    #[error("{0}")]
    Stream(#[from] io::Error),
    #[error("a picture is cut short or corrupt")]
    Damaged,
    #[error("no picture ends within the limit of {MAX_MEGABYTES} MB")]
    TooLong,
}

pub struct JpegReader<R> {
    reader: R,
    bytes: Vec<u8>,
    /// The last picture was cut short by the start marker of the next.
    started: bool,
}

impl<R: BufRead> JpegReader<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, bytes: Vec::new(), started: false }
    }

    /// The next picture. After any error but `Stream`, reading can go on.
    pub fn next_picture(&mut self) -> Result<Jpeg, JpegError> {
        self.bytes.clear();
        if !std::mem::take(&mut self.started) {
            while self.next_marker()? != START_OF_IMAGE {}
        }
        self.bytes = vec![0xFF, START_OF_IMAGE];
        let (mut size, mut restarts) = (None, 0_u8);
        loop {
            match self.next_marker()? {
                STUFFING => {}
                START_OF_IMAGE => {
                    self.started = true;
                    return Err(JpegError::Damaged);
                }
                END_OF_IMAGE => {
                    let size = size.ok_or(JpegError::Damaged)?;
                    return Ok(Jpeg { bytes: std::mem::take(&mut self.bytes), size });
                }
                marker @ FIRST_RESTART..=LAST_RESTART if marker == FIRST_RESTART + restarts => {
                    restarts = (restarts + 1) % 8;
                }
                // Baseline, extended and progressive frame headers.
                0xC0..=0xC2 => size = size.or(frame_size(self.segment()?)),
                START_OF_SCAN => {
                    self.segment()?;
                    restarts = 0;
                }
                // Tables, application data (a thumbnail, perhaps) and comments.
                0xC4 | 0xDB | 0xDD | 0xE0..=0xEF | 0xFE => _ = self.segment()?,
                _ => return Err(JpegError::Damaged),
            }
        }
    }

    /// Keeps the bytes up to and including the next marker, and returns its code.
    fn next_marker(&mut self) -> Result<u8, JpegError> {
        let room = (MAX_MEGABYTES * 1_000_000).saturating_sub(self.bytes.len());
        self.reader.by_ref().take(room as u64).read_until(0xFF, &mut self.bytes)?;
        loop {
            // Any number of 0xFF may pad a marker.
            if let [code @ ..=0xFE] = *self.keep(1)? {
                return Ok(code);
            }
        }
    }

    fn segment(&mut self) -> Result<&[u8], JpegError> {
        let length = self.keep(2)?.iter().fold(0, |length, &byte| length * 256 + usize::from(byte));
        self.keep(length.checked_sub(2).ok_or(JpegError::Damaged)?)
    }

    fn keep(&mut self, count: usize) -> Result<&[u8], JpegError> {
        let start = self.bytes.len();
        if start + count > MAX_MEGABYTES * 1_000_000 {
            return Err(JpegError::TooLong);
        }
        self.bytes.resize(start + count, 0);
        self.reader.read_exact(&mut self.bytes[start..])?;
        Ok(&self.bytes[start..])
    }
}

fn frame_size(header: &[u8]) -> Option<[u32; 2]> {
    let [_precision, height_high, height_low, width_high, width_low] = *header.first_chunk()?;
    Some([[width_high, width_low], [height_high, height_low]].map(|side| u16::from_be_bytes(side).into()))
}
