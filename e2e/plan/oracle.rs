//! OLM v0 as naively as it can be written, sharing no code with the product: it replays a plan,
//! and tries every order of moves.

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;
use serde_json::Value;

use super::world::{World, items, text};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Installed {
    namespace: String,
    package: String,
    channel: String,
    name: String,
    version: Version,
    max: Option<u64>,
    /// The minor of its `minKubeVersion`.
    min: u64,
    requires: Vec<(String, String)>,
}

impl Installed {
    fn with(mut self, name: &str, properties: &Value) -> Self {
        (self.name, self.max, self.min, self.requires) = (name.to_owned(), None, 0, Vec::new());
        for property in items(properties) {
            let value = &property["value"];
            let field = |name: &str| text(&value[name]).to_owned();
            match text(&property["type"]) {
                "olm.package" => self.version = field("version").parse().unwrap(),
                "olm.maxOpenShiftVersion" => self.max = Some(minor(value.to_string().trim_matches('"'))),
                "olm.csv.metadata" => self.min = value["minKubeVersion"].as_str().map_or(0, minor),
                "olm.package.required" => self.requires.push((field("packageName"), field("versionRange"))),
                _ => {}
            }
        }
        self
    }

    fn runs(&self, on: u64) -> bool {
        self.min <= on + 13
    }
}

pub fn minor(version: &str) -> u64 {
    version.split('.').nth(1).unwrap().parse().unwrap()
}

fn in_range(range: &str, version: &Version) -> bool {
    range.split(' ').all(|bound| {
        let (comparator, limit) = bound.split_at(bound.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        limit.parse::<Version>().is_ok_and(|limit| match comparator {
            ">=" => *version >= limit,
            ">" => *version > limit,
            "<=" => *version <= limit,
            "<" => *version < limit,
            "" => *version == limit,
            _ => false,
        })
    })
}

fn is_consistent(state: &[Installed]) -> bool {
    let is_met = |(package, range): &(String, String)| {
        state.iter().any(|other| other.package == *package && in_range(range, &other.version))
    };
    state.iter().flat_map(|operator| &operator.requires).all(is_met)
}

/// How many operators end stranded, switches to other channels, switches to the default, and steps.
pub type Cost = [usize; 4];

pub struct Oracle<'a> {
    world: &'a World,
    current: u64,
    start: Vec<Installed>,
}

impl<'a> Oracle<'a> {
    pub fn new(world: &'a World) -> Self {
        let of_kind = |kind: &'static str| world.objects.iter().filter(move |object| object["kind"] == kind);
        let installed = |subscription: &Value| {
            let (namespace, name) = (&subscription["metadata"]["namespace"], &subscription["status"]["installedCSV"]);
            let mut csvs = of_kind("ClusterServiceVersion").map(|csv| &csv["metadata"]);
            let csv = csvs.find(|csv| csv["name"] == *name && csv["namespace"] == *namespace).unwrap();
            let properties: Value = text(&csv["annotations"]["operatorframework.io/properties"]).parse().unwrap();
            let [namespace, package, channel] =
                [namespace, &subscription["spec"]["name"], &subscription["spec"]["channel"]].map(|it| text(it).into());
            let version = Version::new(0, 0, 0);
            Installed {
                namespace,
                package,
                channel,
                name: String::new(),
                version,
                max: None,
                min: 0,
                requires: Vec::new(),
            }
            .with(text(name), &properties["properties"])
        };
        let current = minor(text(&of_kind("ClusterVersion").next().unwrap()["status"]["desired"]["version"]));
        Self { world, current, start: of_kind("Subscription").map(installed).collect() }
    }

    fn documents(&self, on: u64, schema: &str, package: &str) -> Vec<&'a Value> {
        let owner = if schema == "olm.package" { "name" } else { "package" };
        let all = self.world.catalogs.get(&format!("4.{on}")).into_iter().flatten();
        all.filter(|document| document["schema"] == schema && document[owner] == package).collect()
    }

    fn channels(&self, on: u64, package: &str) -> Vec<&'a str> {
        self.documents(on, "olm.channel", package).iter().map(|channel| text(&channel["name"])).collect()
    }

    /// What could replace `from` on `channel`, OLM's first choice first.
    fn successors(&self, on: u64, from: &Installed, channel: &str) -> Vec<Installed> {
        let channels = self.documents(on, "olm.channel", &from.package);
        let entries = channels.iter().find(|it| it["name"] == channel).map_or(&[][..], |it| items(&it["entries"]));
        let is_skipped = |name: &Value| entries.iter().any(|entry| items(&entry["skips"]).contains(name));
        let is_replaced = |name: &Value| entries.iter().any(|entry| entry["replaces"] == *name);
        let mut chain: Vec<&Value> =
            entries.iter().filter(|it| !is_skipped(&it["name"]) && !is_replaced(&it["name"])).collect();
        let has_one_head = chain.len() == 1;
        while has_one_head && chain.len() <= entries.len() {
            let Some(next) = entries.iter().find(|it| it["name"] == chain[chain.len() - 1]["replaces"]) else { break };
            chain.push(next);
        }
        let is_sound = has_one_head && chain.len() <= entries.len();
        chain.retain(|entry| !is_skipped(&entry["name"]));
        let name = Value::from(from.name.as_str());
        let has_edge = |entry: &&Value| {
            entry["name"] != name
                && (entry["replaces"] == name
                    || items(&entry["skips"]).contains(&name)
                    || in_range(text(&entry["skipRange"]), &from.version))
        };
        let bundles = self.documents(on, "olm.bundle", &from.package);
        let installed = |entry: &Value| {
            let bundle = bundles.iter().rfind(|bundle| bundle["name"] == entry["name"])?;
            Some(
                Installed { channel: channel.into(), ..from.clone() }
                    .with(text(&bundle["name"]), &bundle["properties"]),
            )
        };
        let listed = if is_sound { chain } else { entries.iter().collect() };
        let mut found: Vec<Installed> = listed.into_iter().filter(has_edge).filter_map(installed).collect();
        if !is_sound {
            found.sort_by(|a, b| b.version.cmp(&a.version));
        }
        found
    }

    fn pay(&self, mut cost: Cost, on: u64, from: &Installed, to: &Installed) -> Cost {
        let is_default = self.documents(on, "olm.package", &to.package)[0]["defaultChannel"] == *to.channel;
        cost[1 + usize::from(is_default)] += usize::from(from.channel != to.channel);
        cost[3] += 1;
        cost
    }

    fn stranded(&self, state: &[Installed], end: u64) -> usize {
        let is_stranded = |it: &&Installed| {
            (self.current..=end).rfind(|&on| !self.channels(on, &it.package).is_empty()).is_some_and(|on| {
                self.documents(on, "olm.bundle", &it.package).iter().all(|bundle| bundle["name"] != *it.name)
                    && self.channels(on, &it.package).iter().all(|channel| self.successors(on, it, channel).is_empty())
            })
        };
        state.iter().filter(is_stranded).count()
    }

    /// Panics at the first step that OLM or the cluster would refuse.
    pub fn replay(&self, plan: &Value) -> Cost {
        let (mut on, mut state, mut cost) = (self.current, self.start.clone(), Cost::default());
        let is_joint = |a: &Value, b: &Value| a["task"] == b["task"] && a["package"] != b["package"];
        for turn in items(&plan["steps"]).chunk_by(is_joint) {
            if turn[0]["action"] == "UpgradeCluster" {
                assert_eq!((minor(text(&turn[0]["from"])), minor(text(&turn[0]["to"]))), (on, on + 1));
                on += 1;
                assert!(state.iter().all(|it| it.max.is_none_or(|max| max >= on)), "4.{on} with {state:?}");
                continue;
            }
            let mut passed_over = Vec::new();
            for step in turn {
                assert_eq!((minor(text(&step["minor"])), &step["namespace"]), (on, &turn[0]["namespace"]));
                let is_subject = |it: &Installed| step["namespace"] == *it.namespace && step["package"] == *it.package;
                let index = state.iter().position(is_subject).unwrap();
                assert_eq!(step["from"], *state[index].name);
                assert_eq!(step["switchesChannel"], step["channel"] != *state[index].channel, "{step}");
                let offered = self.successors(on, &state[index], text(&step["channel"]));
                let taken = offered.iter().position(|it| step["to"] == *it.name).unwrap_or_else(|| panic!("{step}"));
                passed_over.extend(offered[..taken].iter().map(|better| (index, better.clone())));
                assert!(offered[taken].runs(on), "the CSV would stay Pending: {step}");
                cost = self.pay(cost, on, &state[index], &offered[taken]);
                state[index] = offered[taken].clone();
            }
            assert!(is_consistent(&state), "a requirement is broken after {turn:?}");
            for (index, better) in passed_over {
                let mut other = state.clone();
                other[index] = better;
                let is_alone = state.iter().filter(|it| it.namespace == state[index].namespace).count() == 1;
                let is_excused = !is_alone && !is_consistent(&other);
                assert!(is_excused, "OLM would take {:?} in {turn:?}", other[index].name);
            }
        }
        assert_eq!(minor(text(&plan["highestReachable"])), on);
        cost[0] = self.stranded(&state, on);
        cost
    }

    /// The highest minor up to `target` that some order of moves reaches, and the least that it
    /// costs. `is_lax` allows any edge and any passing breach of a requirement, which no plan can beat.
    pub fn best(&self, target: u64, is_lax: bool) -> (u64, Cost) {
        let mut queue = BTreeSet::from([(Cost::default(), self.current, self.start.clone())]);
        let (mut seen, mut best) = (BTreeSet::new(), BTreeMap::<u64, Cost>::new());
        best.insert(self.current, [self.stranded(&self.start, self.current), 0, 0, 0]);
        while let Some((cost, on, state)) = queue.pop_first() {
            if on == target || !seen.insert((on, state.clone())) {
                continue;
            }
            if is_consistent(&state) && state.iter().all(|it| it.max.is_none_or(|max| max > on)) {
                let total = [self.stranded(&state, on + 1), cost[1], cost[2], cost[3]];
                best.entry(on + 1).and_modify(|known| *known = total.min(*known)).or_insert(total);
                queue.insert((cost, on + 1, state.clone()));
            }
            for (index, from) in state.iter().enumerate() {
                for channel in self.channels(on, &from.package) {
                    for to in self.successors(on, from, channel).into_iter().take(if is_lax { usize::MAX } else { 1 }) {
                        let (cost, mut next) = (self.pay(cost, on, from, &to), state.clone());
                        next[index] = to;
                        if next[index].runs(on) && (is_lax || is_consistent(&next)) {
                            queue.insert((cost, on, next));
                        }
                    }
                }
            }
        }
        best.pop_last().unwrap()
    }
}
