//! Gets a pretrained encoder from a folder, or from Hugging Face through a verified cache.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use relata::train::write_atomically;
use relata::{Pretrained, limits};
use sha1::{Digest, Sha1};
use sha2::Sha256;
use ureq::tls::{RootCerts, TlsConfig};

use crate::{input, say};

/// Reads the encoder in the folder `name`, or else the one of that name on the hub.
pub fn encoder(name: &str) -> Result<Pretrained> {
    let is_hub_name = name.split('/').count() <= 2
        && name.split('/').all(|part| {
            part.starts_with(char::is_alphanumeric)
                && part.chars().all(|mark| mark.is_ascii_alphanumeric() || "-_.".contains(mark))
        });
    let is_folder = Path::new(name).is_dir();
    ensure!(is_folder || is_hub_name, "{name} is not a model file, a folder or a name on Hugging Face");
    let mut contents = <[Vec<u8>; 4]>::default();
    for (content, file) in contents.iter_mut().zip(Pretrained::FILES) {
        *content = if is_folder {
            input::bytes(&Path::new(name).join(file), limits::MODEL_BYTES)?
        } else {
            fetch(name, file)?
        };
    }
    Pretrained::new(contents).with_context(|| name.to_owned())
}

fn cache() -> Result<PathBuf> {
    let chosen = std::env::var_os("RELATA_CACHE").map(PathBuf::from);
    chosen.or_else(|| Some(dirs::cache_dir()?.join("relata"))).context("there is no cache folder: set RELATA_CACHE")
}

/// The hub names a large file by its SHA-256, and a small one by its hash as a git blob.
fn has_hash(bytes: &[u8], hash: &str) -> bool {
    match hash.len() {
        64 => hex::encode(Sha256::digest(bytes)) == hash,
        _ => {
            hex::encode(Sha1::new().chain_update(format!("blob {}\0", bytes.len())).chain_update(bytes).finalize())
                == hash
        }
    }
}

/// A file from the cache if it is whole there, or else from the hub.
fn fetch(name: &str, file: &str) -> Result<Vec<u8>> {
    let folder = cache()?.join("hub").join(name);
    let (path, hash_path) = (folder.join(file), folder.join(format!("{file}.hash")));
    if let (Ok(bytes), Ok(hash)) = (fs::read(&path), fs::read_to_string(&hash_path))
        && has_hash(&bytes, &hash)
    {
        return Ok(bytes);
    }
    let endpoint = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".to_owned());
    let url = format!("{}/{name}/resolve/main/{file}", endpoint.trim_end_matches('/'));
    let (bytes, hash) = download(&url, file).with_context(|| format!("downloading {url}"))?;
    fs::create_dir_all(&folder).with_context(|| input::name(&folder))?;
    write_atomically(&path, &bytes)?;
    write_atomically(&hash_path, hash.as_bytes())?;
    Ok(bytes)
}

fn download(url: &str, file: &str) -> Result<(Vec<u8>, String)> {
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
    let config = ureq::Agent::config_builder().tls_config(tls).timeout_connect(Some(Duration::from_secs(30)));
    let agent = config.timeout_recv_response(Some(Duration::from_secs(300))).build().new_agent();
    let header = |response: &ureq::http::Response<_>, name: &str| {
        Some(response.headers().get(name)?.to_str().ok()?.trim_start_matches("W/").trim_matches('"').to_owned())
    };
    // The hub gives the hash with its redirect. The server that it redirects to may give another tag.
    let first = agent.head(url).config().max_redirects(0).build().call()?;
    let response = agent.get(url).call()?;
    let Some(hash) = header(&first, "x-linked-etag")
        .or_else(|| header(if first.status().is_success() { &first } else { &response }, "etag"))
    else {
        bail!("the server gave no hash to verify the file by");
    };
    let size = response.body().content_length();
    say(format_args!("Downloading {url}"));
    let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left")?;
    let bar =
        size.map_or_else(ProgressBar::no_length, ProgressBar::new).with_style(style).with_message(file.to_owned());
    let mut bytes = Vec::new();
    bar.wrap_read(response.into_body().into_reader()).take(limits::MODEL_BYTES.most as u64).read_to_end(&mut bytes)?;
    bar.finish_and_clear();
    ensure!(has_hash(&bytes, &hash), "the {} bytes that arrived do not have the hash {hash}", bytes.len());
    Ok((bytes, hash))
}

#[cfg(test)]
mod tests {
    use futures_lite::future::block_on;
    use relata::Device;

    #[test]
    fn minilm_matches_pytorch() {
        let batch: serde_json::Value =
            serde_json::from_str(include_str!("../../relata/tests/reference/minilm.json")).unwrap();
        let expected = include_bytes!("../../relata/tests/reference/minilm.f32").as_chunks().0;
        let texts: Vec<&str> = batch["texts"].as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect();
        let encoder = super::encoder(batch["model"].as_str().unwrap()).unwrap();
        let actual = block_on(encoder.encode(&texts, &Device::cpu())).unwrap();
        assert_eq!(actual.len(), expected.len());
        for (at, (actual, &expected)) in actual.into_iter().zip(expected).enumerate() {
            assert!((actual - f32::from_le_bytes(expected)).abs() < 1e-4, "value {at} is {actual}");
        }
    }
}
