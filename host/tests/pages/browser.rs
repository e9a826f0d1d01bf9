//! Headless Chromium, driven through the DevTools protocol on a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Reached only when something is broken, so it is long enough for a very busy machine.
const PATIENCE: Duration = Duration::from_secs(120);

const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync --window-size=1280,1000";

pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    /// The events since the last page was opened.
    events: Vec<Value>,
    session: Option<Value>,
    calls: u64,
    _profile: TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let profile = TempDir::new().unwrap();
        // Chromium reads descriptor 3 and writes descriptor 4.
        let mut process = Command::new("sh")
            .args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"])
            .args(FLAGS.split_whitespace())
            .arg("--host-resolver-rules=MAP * ~NOTFOUND")
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            let mut read = output.split(0).map_while(|it| serde_json::from_slice(&it.ok()?).ok());
            read.try_for_each(|message| sender.send(message))
        });
        let mut browser = Self {
            process,
            messages,
            events: Vec::new(),
            session: None,
            calls: 0,
            _profile: profile,
        };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    fn receive(&mut self) -> Value {
        self.messages.recv_timeout(PATIENCE).expect("no answer; is `chromium` on the PATH?")
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        let input = self.process.stdin.as_mut().unwrap();
        input.write_all(format!("{request}\0").as_bytes()).expect("is `chromium` on the PATH?");
        loop {
            let mut message = self.receive();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    /// Loads a page afresh, at the address `fragment`.
    pub fn open(&mut self, page: &Path, fragment: &str) {
        for url in ["about:blank".to_owned(), format!("file://{}{fragment}", page.display())] {
            self.events.clear();
            self.call("Page.navigate", json!({ "url": url }));
            while self.seen("Page.loadEventFired").is_empty() {
                let event = self.receive();
                self.events.push(event);
            }
        }
        self.assert_quiet();
    }

    fn seen(&self, method: &str) -> Vec<&Value> {
        self.events.iter().filter(|event| event["method"] == method).collect()
    }

    /// Checks that the page has thrown nothing, broken no policy, and fetched only itself.
    pub fn assert_quiet(&self) {
        let complaints =
            [self.seen("Runtime.exceptionThrown"), self.seen("Log.entryAdded")].concat();
        assert!(complaints.is_empty(), "{complaints:?}");
        let requests = self.seen("Network.requestWillBeSent");
        assert_eq!(requests.len(), 1, "{requests:?}");
    }

    pub fn evaluate(&mut self, code: &str) -> Value {
        let params = json!({ "expression": code, "returnByValue": true, "awaitPromise": true });
        let mut reply = self.call("Runtime.evaluate", params);
        assert!(reply["exceptionDetails"].is_null(), "{code}: {reply}");
        reply["result"]["value"].take()
    }

    /// Returns at the first frame in which `condition` holds.
    pub fn until(&mut self, condition: &str) {
        self.evaluate(&format!(
            "new Promise(done => {{
                const check = () => ({condition}) ? done() : requestAnimationFrame(check);
                check();
            }})"
        ));
    }

    /// The string `property` of each element that matches. The element is called `it`.
    pub fn each(&mut self, selector: &str, property: &str) -> Vec<String> {
        let code = format!("[...document.querySelectorAll({selector:?})].map(it => {property})");
        serde_json::from_value(self.evaluate(&code)).unwrap()
    }

    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        self.each(selector, "it.textContent")
    }

    pub fn text(&mut self, selector: &str) -> String {
        self.texts(selector).into_iter().next().unwrap_or_else(|| panic!("there is no {selector}"))
    }

    /// Presses a key, named as in `KeyboardEvent.key`, after an optional `Shift+`.
    pub fn press(&mut self, key: &str) {
        let (key, modifiers) = key.strip_prefix("Shift+").map_or((key, 0), |key| (key, 8));
        for kind in ["keyDown", "keyUp"] {
            let text = if key.len() == 1 { key } else { "" };
            let event = json!({ "type": kind, "key": key, "text": text, "modifiers": modifiers });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Clicks the middle of the first element that matches.
    pub fn click(&mut self, selector: &str) {
        let middle = self.evaluate(&format!(
            "{{ const it = document.querySelector({selector:?});
                it.scrollIntoView({{ block: 'nearest' }});
                const box = it.getBoundingClientRect();
                [box.x + box.width / 2, box.y + box.height / 2] }}"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let (x, y) = (&middle[0], &middle[1]);
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium leaves when its pipe closes, and that takes its children with it.
        drop(self.process.stdin.take());
        while self.messages.recv_timeout(PATIENCE).is_ok() {}
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
