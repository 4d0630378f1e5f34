//! The model files: checking them, and putting them in place from a folder or the model hub.

use std::fs;
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::OcrError;

const HUB: &str = "https://www.modelscope.cn/models/RapidAI/RapidOCR/resolve/v3.10.0/onnx/PP-OCRv6";
const PATIENCE: Duration = Duration::from_secs(30);

pub(super) struct ModelFile {
    name: &'static str,
    hub_folder: &'static str,
    bytes: u64,
    sha256: &'static str,
}

pub(super) const DETECTOR: ModelFile = ModelFile {
    name: "PP-OCRv6_det_small.onnx",
    hub_folder: "det",
    bytes: 9_929_594,
    sha256: "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
};
pub(super) const RECOGNIZER: ModelFile = ModelFile {
    name: "PP-OCRv6_rec_small.onnx",
    hub_folder: "rec",
    bytes: 21_234_383,
    sha256: "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
};

/// How much of one file has arrived, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub file: &'static str,
    pub done: u64,
    pub total: u64,
}

/// Whether `folder` holds both models, undamaged.
pub fn verify(folder: &Path) -> Result<(), OcrError> {
    [DETECTOR, RECOGNIZER].iter().try_for_each(|model| model.read(folder).map(drop))
}

/// Copies the models from a folder, or downloads them if none is given. A file appears in `into` only whole and with
/// the right hash, and a good one that is already there is kept.
pub fn install(from: Option<&Path>, into: &Path, progress: &mut dyn FnMut(Progress)) -> Result<(), OcrError> {
    install_with(into, |model| match from {
        Some(folder) => model.read_reporting(folder, progress),
        None => model.download(&agent(ureq::Proxy::try_from_env()), HUB, progress),
    })
}

fn install_with(into: &Path, mut fetch: impl FnMut(&ModelFile) -> Result<Vec<u8>, OcrError>) -> Result<(), OcrError> {
    for model in [DETECTOR, RECOGNIZER].iter().filter(|model| model.read(into).is_err()) {
        fs::create_dir_all(into).map_err(|cause| OcrError::File { path: into.into(), cause })?;
        let (bytes, path) = (fetch(model)?, into.join(model.name));
        write_atomically(&bytes, into, &path).map_err(|cause| OcrError::File { path, cause })?;
    }
    Ok(())
}

fn write_atomically(bytes: &[u8], folder: &Path, path: &Path) -> io::Result<()> {
    let mut file = tempfile::Builder::new().permissions(fs::Permissions::from_mode(0o644)).tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

fn agent(proxy: Option<ureq::Proxy>) -> ureq::Agent {
    #[allow(deprecated, reason = "it lacks only post-quantum key exchange, and these public files are checked by hash")]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    ureq::Agent::config_builder()
        .tls_config(ureq::tls::TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography).build())
        .proxy(proxy)
        .timeout_connect(Some(PATIENCE))
        .timeout_per_read(Some(PATIENCE))
        .build()
        .into()
}

impl ModelFile {
    /// Its bytes, checked.
    pub fn read(&self, folder: &Path) -> Result<Vec<u8>, OcrError> {
        self.read_reporting(folder, &mut |_| {})
    }

    fn read_reporting(&self, folder: &Path, progress: &mut dyn FnMut(Progress)) -> Result<Vec<u8>, OcrError> {
        let path = folder.join(self.name);
        match fs::File::open(&path).and_then(|file| self.receive(file, progress)) {
            Ok(bytes) => self.checked(bytes, path.display().to_string()),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Err(OcrError::Missing(path)),
            Err(cause) => Err(OcrError::File { path, cause }),
        }
    }

    fn download(
        &self,
        agent: &ureq::Agent,
        hub: &str,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Vec<u8>, OcrError> {
        let url = format!("{hub}/{}/{}", self.hub_folder, self.name);
        let reply = agent.get(&url).call().map_err(ureq::Error::into_io);
        match reply.and_then(|reply| self.receive(reply.into_body().into_reader(), progress)) {
            Ok(bytes) => self.checked(bytes, url),
            Err(cause) => Err(OcrError::Download { url, cause: cause.to_string() }),
        }
    }

    /// Stops one byte past the expected size, which is enough to fail the check.
    fn receive(&self, source: impl Read, progress: &mut dyn FnMut(Progress)) -> io::Result<Vec<u8>> {
        let mut source = source.take(self.bytes + 1);
        let mut bytes = Vec::with_capacity(self.bytes as usize);
        while source.by_ref().take(1 << 18).read_to_end(&mut bytes)? > 0 {
            progress(Progress { file: self.name, done: self.bytes.min(bytes.len() as u64), total: self.bytes });
        }
        Ok(bytes)
    }

    fn checked(&self, bytes: Vec<u8>, origin: String) -> Result<Vec<u8>, OcrError> {
        if format!("{:x}", Sha256::digest(&bytes)) == self.sha256 { Ok(bytes) } else { Err(OcrError::Damaged(origin)) }
    }
}

#[cfg(test)]
#[path = "../../tests/support/models.rs"]
mod fetched;

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::net::TcpListener;

    use super::*;

    /// Installs from a local hub that announces each file whole and sends what `spoil` leaves of it.
    fn install_from_hub(into: &Path, spoil: fn(&mut Vec<u8>)) -> Result<(), OcrError> {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let hub = format!("http://{}", listener.local_addr().unwrap());
        let models = fetched::folder();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let head: Vec<String> =
                    BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
                let name = head[0].split(' ').nth(1).unwrap().rsplit('/').next().unwrap();
                let mut body = fs::read(models.join(name)).unwrap();
                write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len())
                    .unwrap();
                spoil(&mut body);
                stream.write_all(&body).unwrap();
            }
        });
        install_with(into, |model| model.download(&agent(None), &hub, &mut |_| {}))
    }

    #[test]
    fn a_download_installs_both_models() {
        let into = tempfile::tempdir().unwrap();
        install_from_hub(into.path(), |_| {}).unwrap();
        verify(into.path()).unwrap();
    }

    #[test]
    fn an_altered_or_broken_download_leaves_nothing() {
        let into = tempfile::tempdir().unwrap();
        assert!(matches!(install_from_hub(into.path(), |body| body[9] ^= 1), Err(OcrError::Damaged(_))));
        assert!(matches!(install_from_hub(into.path(), |body| body.truncate(999)), Err(OcrError::Download { .. })));
        assert_eq!(fs::read_dir(into.path()).unwrap().count(), 0);
    }
}
