//! An MJPEG stream over HTTP, as network cameras, mjpg-streamer and phone webcam apps serve it.

use std::io::{BufReader, ErrorKind};
use std::time::Duration;

use super::CameraError;
use super::drain::Source;
use super::encoded::{Encoded, Flaw};
use super::jpeg::{JpegError, JpegReader};

const CONNECT_LIMIT: Duration = Duration::from_secs(5);
const READ_LIMIT: Duration = Duration::from_secs(10);

const CHECK_ADDRESS: &str = "Check that the camera is on and that `source` under [camera] in rig.toml is its \
                             stream's address";
const CHECK_LOGIN: &str = "Put its login in the address, as in http://name:password@host/stream, and set the \
                           camera to basic authentication";
const USE_STREAM: &str = "Use the address of the MJPEG stream itself, which often ends in /stream or /video";

pub struct MjpegStream {
    name: String,
    pictures: JpegReader<BufReader<ureq::BodyReader<'static>>>,
}

impl MjpegStream {
    /// `name` stands for the `url` in messages.
    pub fn open(url: &str, name: String) -> Result<Self, CameraError> {
        let unavailable = |cause, remedy| CameraError::Unavailable { camera: name.clone(), cause, remedy };
        let tls = ureq::tls::TlsConfig::builder()
            .provider(ureq::tls::TlsProvider::NativeTls)
            .root_certs(ureq::tls::RootCerts::PlatformVerifier);
        // No proxy and no redirects: the login goes to the host that the user named and to no other.
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .tls_config(tls.build())
            .timeout_resolve(Some(CONNECT_LIMIT))
            .timeout_connect(Some(CONNECT_LIMIT))
            .timeout_per_read(Some(READ_LIMIT));
        let response = config.build().new_agent().get(url).call();
        let response = response.map_err(|error| unavailable(cause_without_url(&error), CHECK_ADDRESS))?;
        let status = response.status();
        if !status.is_success() {
            let remedy = if matches!(status.as_u16(), 401 | 403) { CHECK_LOGIN } else { USE_STREAM };
            return Err(unavailable(format!("it answered {status}"), remedy));
        }
        let body = response.into_body();
        if body.mime_type().is_some_and(|kind| kind.starts_with("text/")) {
            return Err(unavailable("that address is a web page".into(), USE_STREAM));
        }
        Ok(Self { name, pictures: JpegReader::new(BufReader::with_capacity(1 << 16, body.into_reader())) })
    }
}

/// Some of the client's messages quote the URL, password and all.
fn cause_without_url(error: &ureq::Error) -> String {
    match error {
        ureq::Error::Io(error) => error.to_string(),
        ureq::Error::NativeTls(error) => error.to_string(),
        ureq::Error::Timeout(_) => "it does not answer".into(),
        ureq::Error::HostNotFound => "its host name is unknown".into(),
        ureq::Error::BadUri(_) | ureq::Error::Http(_) => "that is not a valid URL".into(),
        _ => "no HTTP connection could be made".into(),
    }
}

impl Source for MjpegStream {
    fn next_frame(&mut self) -> Result<Result<Encoded, Flaw>, CameraError> {
        match self.pictures.next_picture() {
            Err(JpegError::Stream(error)) => {
                let closed = error.kind() == ErrorKind::UnexpectedEof;
                let cause = if closed { "it closed the stream".into() } else { error.to_string() };
                Err(CameraError::Lost { camera: self.name.clone(), cause })
            }
            picture => Ok(picture.map(Encoded::Jpeg).map_err(Flaw::from)),
        }
    }
}
