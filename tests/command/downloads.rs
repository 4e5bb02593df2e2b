//! Downloads, against a stand-in for the hub on this machine.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use sha2::{Digest, Sha256};

use crate::train::TINY;
use crate::{Ran, Scratch, command, root};

/// Serves the tiny encoder with the right hashes, after `tamper` has had its way with the weights. Counts the requests.
fn hub(tamper: fn(&mut Vec<u8>)) -> (String, Arc<AtomicUsize>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, requests) = (format!("http://{}", listener.local_addr().unwrap()), Arc::new(AtomicUsize::new(0)));
    let counter = requests.clone();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            counter.fetch_add(1, Ordering::SeqCst);
            let request: Vec<String> =
                BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
            let name = request[0].split(' ').nth(1).unwrap().rsplit('/').next().unwrap();
            let mut body = std::fs::read(root().join("tests/fixtures/tiny-bert").join(name)).unwrap();
            let (length, hash) = (body.len(), hex::encode(Sha256::digest(&body)));
            write!(
                stream,
                "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {length}\r\netag: \"{hash}\"\r\n\r\n"
            )
            .unwrap();
            if name == "model.safetensors" {
                tamper(&mut body);
            }
            if request[0].starts_with("GET") {
                stream.write_all(&body).unwrap();
            }
        }
    });
    (address, requests)
}

#[test]
fn only_verified_bytes_are_cached() {
    let scratch = Scratch::new();
    let train = |endpoint: &str| {
        let mut command =
            command(&[&TINY[..], &["--base", "someone/tiny", "--force", "--out", &scratch.path("run")]].concat());
        Ran::of(
            command
                .env("HF_ENDPOINT", endpoint)
                .env("RELATA_CACHE", scratch.path("cache"))
                .env("NO_PROXY", "127.0.0.1"),
            "",
        )
    };
    train(&hub(|body| body.truncate(1000)).0).refused("someone/tiny/resolve/main/model.safetensors");
    train(&hub(|body| body[5000] ^= 1).0).refused("do not have the hash");

    let (endpoint, requests) = hub(|_| {});
    train(&endpoint).succeeded();
    let first = requests.load(Ordering::SeqCst);
    train(&endpoint).succeeded();
    assert_eq!(requests.load(Ordering::SeqCst), first);

    scratch.write("cache/hub/someone/tiny/model.safetensors", "damaged");
    train(&endpoint).succeeded();
    assert!(requests.load(Ordering::SeqCst) > first);
}
