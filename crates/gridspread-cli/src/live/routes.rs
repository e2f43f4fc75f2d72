//! What each address under the token answers.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use gridspread::threads::lock;
use gridspread_job::live::{Download, Model, Session, editor_page, start_page};
use gridspread_job::options::{flag, spell};
use gridspread_job::{Error, Result};
use oxhttp::model::{Method, StatusCode};

use super::gate::{Admitted, Reply};

const HTML: &str = "text/html; charset=utf-8";
/// A browser saves this, and never shows it.
const BYTES: &str = "application/octet-stream";

pub struct Site {
    has_start_page: bool,
    /// Each with the text that the start page opened it on.
    sessions: Mutex<HashMap<Model, (String, Arc<Session>)>>,
}

impl Site {
    pub fn of_job(model: Model, session: Session) -> Self {
        let sessions = HashMap::from([(model, (String::new(), session.into()))]);
        Self { has_start_page: false, sessions: sessions.into() }
    }

    pub fn with_start_page() -> Self {
        Self { has_start_page: true, sessions: Mutex::default() }
    }

    pub fn respond(&self, request: Admitted) -> Reply {
        match self.route(&request) {
            Some((media_type, Ok(body))) => Reply { status: StatusCode::OK, media_type, body },
            Some((_, Err(Error::Cancelled))) => {
                Reply::text(StatusCode::CONFLICT, "a later edit has come")
            }
            Some((_, Err(why))) => {
                Reply::text(StatusCode::UNPROCESSABLE_ENTITY, spell(&why.to_string(), flag))
            }
            None => Reply::text(StatusCode::NOT_FOUND, "there is no such page"),
        }
    }

    fn route(
        &self,
        Admitted { method, path, body }: &Admitted,
    ) -> Option<(&'static str, Result<Vec<u8>>)> {
        if self.has_start_page && method == Method::GET && path.is_empty() {
            return Some((HTML, Ok(start_page().into())));
        }
        let (model, name) = path.split_once('/')?;
        let model = Model::named(model)?;
        if self.has_start_page && method == Method::POST && name == "open" {
            return Some((BYTES, self.open(model, &String::from_utf8_lossy(body))));
        }
        let session = Arc::clone(&lock(&self.sessions).get(&model)?.1);
        Some(match (method, name) {
            (&Method::GET, "") => (HTML, Ok(editor_page(self.has_start_page).into())),
            (&Method::GET, "first") => (BYTES, Ok(session.first_view().into())),
            (&Method::GET, "now") => (BYTES, session.answer(None)),
            (&Method::GET, name) => (BYTES, session.download(Download::named(name)?)),
            (&Method::POST, "action") => {
                let action = serde_json::from_slice(body);
                let action = action.map_err(|why| Error::input(format!("that is no edit: {why}")));
                (BYTES, action.and_then(|action| session.answer(Some(action))))
            }
            _ => return None,
        })
    }

    /// Opening the same text again keeps its edits.
    fn open(&self, model: Model, text: &str) -> Result<Vec<u8>> {
        if lock(&self.sessions).get(&model).is_none_or(|(opened, _)| opened != text) {
            let session = Session::of_text(model, text)?;
            lock(&self.sessions).insert(model, (text.into(), session.into()));
        }
        Ok(Vec::new())
    }
}
