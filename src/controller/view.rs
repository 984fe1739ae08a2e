//! The controller's picture of the cluster: the store, and the tasks that keep it current.

use std::collections::{BTreeMap, BTreeSet};

use tokio::sync::mpsc;
use tokio::time::Instant;
use tracing::{info, warn};

use super::follow::{Task, Update, follow};
use super::pace::Backoff;
use super::status::Gating;
use crate::cluster::{Cluster, Error};
use crate::gate::Inventory;
use crate::object::Key;
use crate::read::live::{self, FETCHES_AT_ONCE};
use crate::sources::{Access, Feed, Fetch, Fragment, Role, Selection, State, Store};

enum Message {
    /// The number tells a follower from the one that it replaced.
    Follower(Feed, u64, Update),
    Fetched(Fetch, Result<Option<Box<dyn Fragment>>, Error>),
}

struct Follower {
    feed: Feed,
    number: u64,
    /// The last answer from discovery, which stands while discovery fails.
    is_served: Option<bool>,
    _task: Task,
}

pub struct View {
    cluster: Cluster,
    selection: Selection,
    store: Store,
    sender: mpsc::UnboundedSender<Message>,
    receiver: mpsc::UnboundedReceiver<Message>,
    followers: BTreeMap<&'static str, Follower>,
    started: u64,
    fetching: BTreeMap<Key, Task>,
    /// Fetches that wait for `retry_at`, so that one bad object does not starve the rest.
    failed: BTreeSet<Key>,
    retry_at: Option<Instant>,
    backoff: Backoff,
    unsettled_since: Option<Instant>,
}

impl View {
    pub fn new(cluster: Cluster, selection: Selection) -> Self {
        let (sender, receiver) = mpsc::unbounded_channel();
        Self {
            cluster,
            selection,
            store: Store::default(),
            sender,
            receiver,
            followers: BTreeMap::new(),
            started: 0,
            fetching: BTreeMap::new(),
            failed: BTreeSet::new(),
            retry_at: None,
            backoff: Backoff::default(),
            unsettled_since: None,
        }
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn inventory(&self) -> Inventory {
        self.selection.inventory(&self.store)
    }

    pub fn serves(&self, gating: Gating) -> Option<bool> {
        self.followers.get(gating.feed().spec.name)?.is_served
    }

    /// Since when something that the verdict needs has not been read in full.
    pub fn unsettled_since(&self) -> Option<Instant> {
        self.unsettled_since
    }

    pub fn next_retry(&self) -> Option<Instant> {
        self.retry_at
    }

    /// Starts the grace period anew, and with `retry` cuts every backoff short.
    pub fn start_anew(&mut self, retry: bool) {
        self.unsettled_since = None;
        if retry {
            let stuck = self.followers.values().filter(|follower| !self.is_known(follower.feed));
            for (feed, is_served) in stuck.map(|follower| (follower.feed, follower.is_served)).collect::<Vec<_>>() {
                self.start(feed, is_served);
            }
            self.fetching.clear();
            self.failed.clear();
        }
    }

    /// Starts and stops tasks to match what is wanted now. In standby that is the gating APIs alone.
    pub fn reconcile(&mut self, is_active: bool) {
        let sources = if is_active { self.selection.wanted(&self.store) } else { Vec::new() };
        let wanted: Vec<Feed> = sources.iter().copied().chain(Gating::ALL.map(Gating::feed)).collect();
        let is_unwanted = |name: &&str, _: &mut Follower| !wanted.iter().any(|feed| feed.spec.name == *name);
        for (_, follower) in self.followers.extract_if(.., is_unwanted) {
            self.store.reset(follower.feed, State::Unread, Vec::new());
        }
        for &feed in &wanted {
            if !self.followers.contains_key(feed.spec.name) {
                self.start(feed, None);
            }
        }

        let are_listed = sources.iter().all(|&feed| feed.spec.role != Role::Required || self.is_known(feed))
            && Gating::ALL.iter().all(|gating| *self.store.state(gating.feed()) != State::Unread);
        let are_fetched = self.fetch(are_listed);
        let is_settled = !is_active || (are_listed && are_fetched);
        self.unsettled_since = (!is_settled).then(|| self.unsettled_since.unwrap_or_else(Instant::now));
    }

    fn is_known(&self, feed: Feed) -> bool {
        matches!(self.store.state(feed), State::Read | State::Absent)
    }

    fn start(&mut self, feed: Feed, is_served: Option<bool>) {
        self.started += 1;
        let (number, sender) = (self.started, self.sender.clone());
        let tell = move |update: Update| drop(sender.send(Message::Follower(feed, number, update)));
        let _task = Task::spawn(follow(self.cluster.clone(), feed, is_served == Some(true), tell));
        self.followers.insert(feed.spec.name, Follower { feed, number, is_served, _task });
    }

    /// Returns whether every object that is asked for is there. What is no longer asked for is
    /// dropped only with `prune`, so that an outage does not cost every fetch again.
    fn fetch(&mut self, prune: bool) -> bool {
        self.selection.settle(&mut self.store);
        let fetches = self.selection.fetches(&self.store);
        if prune {
            let keys: BTreeSet<&Key> = fetches.iter().map(|fetch| &fetch.key).collect();
            for feed in self.selection.feeds().into_iter().filter(|feed| matches!(feed.spec.access, Access::OnDemand)) {
                self.store.retain(feed, |key| keys.contains(key));
            }
        }
        if self.retry_at.take_if(|at| *at <= Instant::now()).is_some() {
            self.failed.clear();
        }
        let missing: Vec<Fetch> = fetches.into_iter().filter(|fetch| !self.store.has(fetch)).collect();
        let is_whole = missing.is_empty();
        if is_whole {
            self.backoff = Backoff::default();
        }
        for fetch in missing {
            if self.fetching.len() < FETCHES_AT_ONCE
                && !self.fetching.contains_key(&fetch.key)
                && !self.failed.contains(&fetch.key)
            {
                let (cluster, sender, key) = (self.cluster.clone(), self.sender.clone(), fetch.key.clone());
                let task = Task::spawn(async move {
                    let result = live::fetch(&cluster, &fetch).await;
                    drop(sender.send(Message::Fetched(fetch, result)));
                });
                self.fetching.insert(key, task);
            }
        }
        is_whole
    }

    /// Waits until the picture has changed, and returns how many of the sources' objects did.
    pub async fn changes(&mut self) -> usize {
        let mut total = None;
        loop {
            let message = match total {
                Some(total) if self.receiver.is_empty() => return total,
                _ => self.receiver.recv().await,
            };
            if let Some(changes) = message.and_then(|message| self.apply(message)) {
                total = Some(total.unwrap_or(0) + changes);
            }
        }
    }

    fn apply(&mut self, message: Message) -> Option<usize> {
        let (feed, update) = match message {
            Message::Follower(feed, number, update) if self.followers.get(feed.spec.name)?.number == number => {
                (feed, update)
            }
            Message::Follower(..) => return None,
            Message::Fetched(fetch, result) => {
                self.fetched(fetch, result);
                return Some(0);
            }
        };
        match update {
            Update::Changed(key, record) => {
                let is_echo = Gating::ALL.iter().any(|gating| gating.feed().spec.name == feed.spec.name);
                return self.store.put(feed, key, String::new(), record).then_some(usize::from(!is_echo));
            }
            Update::Served => self.discovered(feed, true)?,
            Update::Absent if *self.store.state(feed) == State::Absent => return None,
            Update::Absent => {
                self.discovered(feed, false);
                self.store.reset(feed, State::Absent, Vec::new());
            }
            Update::Listed(records) => {
                if matches!(self.store.state(feed), State::Unreadable { .. }) {
                    info!("{} can be read again", feed.spec.resource);
                }
                self.store.reset(feed, State::Read, records);
            }
            Update::Lost => self.store.set_state(feed, State::Unread),
            Update::Failed(error) => {
                self.complain(feed, &error)?;
                self.store.reset(feed, live::unreadable(&error), Vec::new());
            }
        }
        Some(0)
    }

    /// `None` if that is no news.
    fn discovered(&mut self, feed: Feed, is_served: bool) -> Option<()> {
        let before = self.followers.get_mut(feed.spec.name)?.is_served.replace(is_served);
        if before == Some(!is_served) {
            info!("{} is {} served", feed.spec.resource, if is_served { "now" } else { "no longer" });
        }
        (before != Some(is_served)).then_some(())
    }

    /// Logs a failure once, however often it repeats. `None` if it is no news.
    fn complain(&self, feed: Feed, error: &Error) -> Option<()> {
        (*self.store.state(feed) != live::unreadable(error)).then(|| warn!("{error}; retrying"))
    }

    fn fetched(&mut self, Fetch { feed, key, stamp }: Fetch, result: Result<Option<Box<dyn Fragment>>, Error>) {
        self.fetching.remove(&key);
        match result {
            Ok(Some(record)) => {
                self.store.put(feed, key, stamp, Some(record));
                if self.failed.is_empty() {
                    self.store.set_state(feed, State::Read);
                }
                return;
            }
            Ok(None) => {}
            // One failure speaks for a round of them, or each Secret would rewrite the message.
            Err(error) if !matches!(self.store.state(feed), State::Unreadable { .. }) => {
                self.complain(feed, &error);
                self.store.set_state(feed, live::unreadable(&error));
            }
            Err(_) => {}
        }
        self.failed.insert(key);
        if self.retry_at.is_none() {
            self.retry_at = Some(Instant::now() + self.backoff.pause());
        }
    }
}
