//! A loopback HTTP server that answers JSON as it is told to, and remembers what it was asked.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Asked {
    pub path: String,
    pub headers: HashMap<String, String>,
    pub body: Value,
}

/// A status and a body. With `None` the server keeps the connection, and never answers.
pub type Answer = Option<(u16, String)>;

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Asked>>>,
}

fn receive(stream: &TcpStream) -> Asked {
    let mut stream = BufReader::new(stream);
    let head: Vec<_> = stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let header = |line: &String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()));
    let headers: HashMap<_, _> = head.iter().filter_map(header).collect();
    let body = serde_json::from_reader(stream.take(headers["content-length"].parse().unwrap())).unwrap();
    Asked { path: head[0].split(' ').nth(1).unwrap().into(), headers, body }
}

impl Server {
    pub fn start(mut answer: impl FnMut(&Asked) -> Answer + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = server.requests.clone();
        std::thread::spawn(move || {
            let mut unanswered = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let asked = receive(&stream);
                requests.lock().push(asked.clone());
                let Some((status, body)) = answer(&asked) else {
                    unanswered.push(stream);
                    continue;
                };
                let head = "content-type: application/json\r\nconnection: close\r\nretry-after: 0";
                _ = write!(stream, "HTTP/1.1 {status} -\r\n{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len());
            }
        });
        server
    }

    pub fn requests(&self) -> Vec<Asked> {
        self.requests.lock().clone()
    }
}
