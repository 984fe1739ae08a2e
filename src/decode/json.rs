//! JSON through a sliding window. This module steps over the outermost punctuation; every value
//! inside it is checked by `serde_json`, straight from the buffer.

use std::fmt;
use std::io::{Cursor, Read};
use std::ops::Range;

use serde::de::{self, Deserialize, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::{Document, Error, List, MAX_DEPTH, MAX_DOCUMENT, Sink, too_deep, too_large};

const CHUNK: usize = 1 << 20;

pub struct Window<'r> {
    input: &'r mut dyn Read,
    buffer: Vec<u8>,
    /// Where the document in hand starts. What lies before it may be dropped.
    start: usize,
    /// The next byte, counted from `start`.
    at: usize,
    lines_dropped: usize,
    ended: bool,
}

impl<'r> Window<'r> {
    pub fn new(input: &'r mut dyn Read) -> Self {
        Self { input, buffer: Vec::new(), start: 0, at: 0, lines_dropped: 0, ended: false }
    }

    /// Whether a JSON document comes next. If not, the rest is left for the YAML parser.
    pub fn at_json(&mut self) -> Result<bool, Error> {
        self.release();
        let mut is_json = false;
        while let Some(bracket @ (b'{' | b'[')) = self.peek()? {
            self.at += 1;
            if bracket == b'{' {
                is_json = matches!(self.peek()?, Some(b'"' | b'}'));
                break;
            }
        }
        // The YAML parser would take a comment for text, and the document with it.
        self.refuse_comment(self.at)?;
        self.at = 0;
        Ok(is_json)
    }

    /// What has not been read, and the line on which it starts.
    pub fn into_rest(mut self) -> (usize, impl Read + 'r) {
        let line = self.line_of(0);
        self.buffer.drain(..self.start);
        let limit = if self.ended { 0 } else { u64::MAX };
        (line, Cursor::new(self.buffer).chain(self.input.take(limit)))
    }

    /// Returns whether the document was a Kubernetes list.
    pub fn document(&mut self, sink: &mut Sink<'_>) -> Result<bool, Error> {
        if self.peek()? == Some(b'[') {
            return self.items(&List::default(), sink).map(|()| false);
        }
        self.release();
        self.expect(b'{')?;
        let (mut list, mut is_list) = (List::default(), false);
        let mut more = !self.take(b'}')?;
        while more {
            let key = self.value()?;
            let key: String = serde_json::from_slice(self.slice(key))
                .map_err(|_| self.error(self.at, "invalid JSON: a key must be a string"))?;
            self.expect(b':')?;
            if key == "items" && list.is_plausible() && self.peek()? == Some(b'[') {
                is_list = true;
                self.items(&list, sink)?;
            } else {
                let value = self.value()?;
                list.note(&key, self.slice(value));
            }
            more = self.take(b',')?;
            if !more {
                self.expect(b'}')?;
            }
        }
        if !is_list {
            self.emit(0..self.at, None, sink)?;
        }
        list.finish().map_err(|message| self.error(self.at, message))
    }

    fn items(&mut self, list: &List, sink: &mut Sink<'_>) -> Result<(), Error> {
        self.expect(b'[')?;
        if self.take(b']')? {
            return Ok(());
        }
        loop {
            self.release();
            let item = self.value()?;
            self.emit(item, Some(list), sink)?;
            if !self.take(b',')? {
                return self.expect(b']');
            }
        }
    }

    fn emit(&self, range: Range<usize>, list: Option<&List>, sink: &mut Sink<'_>) -> Result<(), Error> {
        let from = range.start;
        if range.len() > MAX_DOCUMENT {
            return Err(self.error(from, too_large()));
        }
        sink(Document { json: self.slice(range), list }).map_err(|message| self.error(from, message))
    }

    /// Steps over one value, reading on until it is whole.
    fn value(&mut self) -> Result<Range<usize>, Error> {
        self.peek()?;
        loop {
            let rest = &self.buffer[self.start + self.at..];
            let mut values = serde_json::Deserializer::from_slice(rest).into_iter::<Checked>();
            match values.next() {
                // A number that touches the end of the buffer may go on.
                Some(Ok(Checked)) if values.byte_offset() < rest.len() || self.ended => {
                    let from = self.at;
                    self.at += values.byte_offset();
                    return Ok(from..self.at);
                }
                // A number cut after its sign, point or exponent is reported as bad syntax.
                Some(Err(error)) if !error.is_eof() && (self.ended || !is_at_end(&error, rest)) => {
                    let before = rest.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1));
                    self.refuse_comment(
                        self.at + before.map(<[u8]>::len).sum::<usize>() + error.column().saturating_sub(1),
                    )?;
                    let text = error.to_string();
                    let cause = text.split(" at line ").next().unwrap_or_default();
                    let line = self.line_of(self.at) + error.line().saturating_sub(1);
                    return Err(Error { line, message: format!("invalid JSON: {cause}") });
                }
                _ if self.ended => return Err(self.cut_short()),
                _ => self.fill()?,
            }
        }
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Result<Option<u8>, Error> {
        loop {
            match self.buffer.get(self.start + self.at) {
                Some(b' ' | b'\t' | b'\r' | b'\n') => self.at += 1,
                Some(&byte) => return Ok(Some(byte)),
                None if self.ended => return Ok(None),
                None => self.fill()?,
            }
        }
    }

    fn take(&mut self, byte: u8) -> Result<bool, Error> {
        let found = self.peek()? == Some(byte);
        self.at += usize::from(found);
        Ok(found)
    }

    fn expect(&mut self, byte: u8) -> Result<(), Error> {
        match self.peek()? {
            None => Err(self.cut_short()),
            Some(_) if self.take(byte)? => Ok(()),
            Some(_) => {
                self.refuse_comment(self.at)?;
                Err(self.error(self.at, format!("invalid JSON: expected `{}`", char::from(byte))))
            }
        }
    }

    fn refuse_comment(&self, offset: usize) -> Result<(), Error> {
        match self.buffer.get(self.start + offset..) {
            Some([b'/', b'/' | b'*', ..]) => Err(self.error(offset, "JSON has no comments; remove this one")),
            _ => Ok(()),
        }
    }

    fn release(&mut self) {
        self.start += std::mem::take(&mut self.at);
    }

    fn fill(&mut self) -> Result<(), Error> {
        self.lines_dropped = self.line_of(0) - 1;
        self.buffer.drain(..std::mem::take(&mut self.start));
        if self.buffer.len() > MAX_DOCUMENT {
            return Err(self.error(0, too_large()));
        }
        // Doubling keeps the cost of parsing a large value again linear.
        let wanted = self.buffer.len().clamp(CHUNK, MAX_DOCUMENT / 4);
        let read = (&mut self.input).take(wanted as u64).read_to_end(&mut self.buffer);
        self.ended = read.map_err(|error| self.error(self.buffer.len(), error.to_string()))? < wanted;
        Ok(())
    }

    fn slice(&self, range: Range<usize>) -> &[u8] {
        &self.buffer[self.start..][range]
    }

    fn line_of(&self, offset: usize) -> usize {
        self.lines_dropped + 1 + memchr::memchr_iter(b'\n', &self.buffer[..self.start + offset]).count()
    }

    fn error(&self, offset: usize, message: impl Into<String>) -> Error {
        Error { line: self.line_of(offset), message: message.into() }
    }

    fn cut_short(&self) -> Error {
        self.error(self.buffer.len() - self.start, "invalid JSON: the input ends in the middle of a document")
    }
}

fn is_at_end(error: &serde_json::Error, json: &[u8]) -> bool {
    let last_line = json.len() - memchr::memrchr(b'\n', json).map_or(0, |at| at + 1);
    error.line() > memchr::memchr_iter(b'\n', json).count() && error.column() >= last_line
}

/// A value that is valid JSON within the limit of nesting.
struct Checked;

impl<'de> Deserialize<'de> for Checked {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Depth(MAX_DEPTH).deserialize(deserializer).map(|()| Self)
    }
}

/// Walks a value that may nest this many more levels.
#[derive(Clone, Copy)]
struct Depth(usize);

impl Depth {
    fn inner<E: de::Error>(self) -> Result<Self, E> {
        self.0.checked_sub(1).map(Self).ok_or_else(|| E::custom(too_deep()))
    }
}

impl<'de> DeserializeSeed<'de> for Depth {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($visit:ident($($scalar:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $scalar)?) -> Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for Depth {
    type Value = ();

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let inner = self.inner()?;
        while items.next_element_seed(inner)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let inner = self.inner()?;
        while fields.next_key::<IgnoredAny>()?.is_some() {
            fields.next_value_seed(inner)?;
        }
        Ok(())
    }
}
