/// What the services may spare themselves. By default, nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Open a directory that lacks some of its files, after setting the rest aside.
    pub salvage: bool,
    /// An `UpdateItem` whose key starts with one of these only counts, and waits for no sync.
    pub counters: &'static [&'static str],
    /// Objects whose key starts with one of these may use up the reserve of a full disk.
    pub urgent_objects: &'static [&'static str],
    /// Sync nothing, reserve nothing and check no object: for data that is thrown away.
    pub is_scratch: bool,
}

impl Options {
    /// For a stand-in for AWS in a test or a benchmark.
    pub const SCRATCH: Self =
        Self { salvage: false, counters: &[], urgent_objects: &[], is_scratch: true };
}
