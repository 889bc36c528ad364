//! A path as the document writes it, brought to plain `{name}` placeholders.

use crate::Error;

pub struct Template {
    /// With the query that it fixes, if any.
    pub path: String,
    pub path_names: Vec<String>,
    /// The parameters that the path lists as `?name={name}`.
    pub query_names: Vec<String>,
}

impl Template {
    /// `declares` says whether the operation has a parameter at a place and with a name.
    pub fn new(written: &str, declares: impl Fn(&str, &str) -> bool) -> Result<Self, Error> {
        // A fragment only tells two operations on one path apart. `{?a,b}` lists the query.
        let written = written.split('#').next().unwrap_or_default();
        let written = written.split("{?").next().unwrap_or_default().trim();
        let (path, query) = written.split_once('?').unwrap_or((written, ""));

        let mut template =
            Self { path: String::new(), path_names: Vec::new(), query_names: Vec::new() };
        for segment in path.strip_prefix('/').unwrap_or(path).split('/') {
            template.path.push('/');
            match segment.strip_prefix(':').filter(|name| declares("path", name)) {
                Some(name) => template.add_placeholder(name),
                None => template.add_segment(segment, |name| declares("path", name))?,
            }
        }
        let mut separator = '?';
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let name = pair.split('=').next().unwrap_or(pair);
            if pair.contains('{') {
                template.query_names.push(name.to_owned());
            } else if !declares("query", name) {
                template.path.push(std::mem::replace(&mut separator, '&'));
                template.path.push_str(pair);
            }
        }
        Ok(template)
    }

    fn add_segment(
        &mut self,
        segment: &str,
        is_declared: impl Fn(&str) -> bool,
    ) -> Result<(), Error> {
        let mut rest = segment;
        while let Some((literal, opened)) = rest.split_once('{') {
            let closed = opened.split_once('}').filter(|(inside, _)| !inside.contains('{'));
            let (inside, after) = closed.ok_or_else(|| {
                Error("Its path has a `{` that is not closed within its segment.".into())
            })?;
            // Routers' own additions: `{+name}`, `{name*}`, `{name:[0-9]+}`.
            let bare =
                inside.split([':', '=']).next().unwrap_or(inside).trim_matches(['+', '*', ' ']);
            self.path.push_str(literal);
            self.add_placeholder(if is_declared(inside) { inside } else { bare });
            rest = after;
        }
        self.path.push_str(rest);
        Ok(())
    }

    fn add_placeholder(&mut self, name: &str) {
        self.path.extend(["{", name, "}"]);
        if !self.path_names.iter().any(|known| known == name) {
            self.path_names.push(name.to_owned());
        }
    }
}
