//! Internal to gridspread: this crate promises no API.
