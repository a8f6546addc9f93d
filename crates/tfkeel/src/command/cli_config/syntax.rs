//! The syntax of a CLI configuration: HCL 1, or JSON.
//!
//! A parser of today's HCL refuses what these files commonly have: quoted names, and blocks nested on one line.

use std::fmt;
use std::iter::Peekable;
use std::vec::IntoIter;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;

const DEEPEST: usize = 16;

/// Space, comments and commas mean nothing; the group is a token.
const TOKEN: &str = r#"[\s,]+|(?:#|//)[^\n]*|(?s:/\*.*?\*/)|("(?:[^"\\\n]|\\.)*"|[\w.+-]+|.)"#;

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Text(String),
    /// A number, `true`, `false` or `null`.
    Word(String),
    List(Vec<Node>),
    Block(Vec<Item>),
}

/// `name = value`, or `name "label" { ... }`.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub name: String,
    pub labels: Vec<String>,
    pub value: Node,
}

impl Item {
    pub fn new(name: &str, value: Node) -> Self {
        Self { name: name.to_owned(), labels: Vec::new(), value }
    }

    /// One item for each block, where JSON has a list of blocks under one name.
    fn spread(self) -> Vec<Self> {
        match &self.value {
            Node::List(blocks) if matches!(blocks.first(), Some(Node::Block(_))) => {
                blocks.iter().map(|block| Self { value: block.clone(), ..self.clone() }).collect()
            }
            Node::Word(word) if word == "null" => Vec::new(),
            _ => vec![self],
        }
    }
}

impl Node {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn items(&self) -> &[Item] {
        if let Self::Block(items) = self { items } else { &[] }
    }

    pub fn elements(&self) -> &[Self] {
        if let Self::List(elements) = self { elements } else { &[] }
    }

    pub fn get(&self, name: &str) -> Option<&Self> {
        self.items().iter().find(|item| item.name == name).map(|item| &item.value)
    }
}

/// Errors give a line and never its text, which may be a token.
pub fn parse(text: &str) -> Result<Vec<Item>> {
    let pattern = Regex::new(TOKEN)?;
    let tokens = pattern.captures_iter(text).filter_map(|found| found.get(1)).map(|it| (it.start(), it.as_str()));
    let mut parser = Parser { tokens: tokens.collect::<Vec<_>>().into_iter().peekable(), at: 0 };
    let end = parser.skip("{").then_some("}");
    parser
        .items(end, 0)
        .with_context(|| format!("at line {}", text.get(..parser.at).unwrap_or(text).split('\n').count()))
}

struct Parser<'a> {
    tokens: Peekable<IntoIter<(usize, &'a str)>>,
    at: usize,
}

impl<'a> Parser<'a> {
    fn skip(&mut self, token: &str) -> bool {
        self.tokens.next_if(|(_, next)| *next == token).is_some()
    }

    fn next(&mut self) -> Result<&'a str> {
        let (at, token) = self.tokens.next().context("the file ends too early")?;
        self.at = at;
        Ok(token)
    }

    fn items(&mut self, end: Option<&str>, depth: usize) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        while !end.map_or(self.tokens.len() == 0, |end| self.skip(end)) {
            let (name, mut labels) = (self.name()?, Vec::new());
            while !(self.skip("=") || self.skip(":") || self.tokens.peek().is_some_and(|(_, next)| *next == "{")) {
                labels.push(self.name()?);
            }
            items.extend(Item { name, labels, value: self.value(depth)? }.spread());
        }
        Ok(items)
    }

    fn name(&mut self) -> Result<String> {
        match self.scalar()? {
            Node::Text(name) | Node::Word(name) => Ok(name),
            _ => bail!("expected a name"),
        }
    }

    fn value(&mut self, depth: usize) -> Result<Node> {
        ensure!(depth < DEEPEST, "it is nested too deeply");
        if self.skip("{") {
            return self.items(Some("}"), depth + 1).map(Node::Block);
        }
        if !self.skip("[") {
            return self.scalar();
        }
        let mut elements = Vec::new();
        while !self.skip("]") {
            elements.push(self.value(depth + 1)?);
        }
        Ok(Node::List(elements))
    }

    fn scalar(&mut self) -> Result<Node> {
        let token = self.next()?;
        if token.starts_with('"') {
            let text = serde_json::from_str(token).ok();
            return text.map(Node::Text).context("a string is not closed, or has a backslash that is not doubled");
        }
        ensure!(token.starts_with(|c: char| c.is_alphanumeric() || "_-".contains(c)), "expected a name or a value");
        Ok(Node::Word(token.to_owned()))
    }
}

impl fmt::Display for Item {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for name in [&self.name].into_iter().chain(&self.labels) {
            write!(out, "{} ", Node::Text(name.clone()))?;
        }
        writeln!(out, "{}{}", if matches!(self.value, Node::Block(_)) { "" } else { "= " }, self.value)
    }
}

impl fmt::Display for Node {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(out, "{}", serde_json::Value::from(text.as_str())),
            Self::Word(word) => write!(out, "{word}"),
            Self::List(list) => write!(out, "[{}]", list.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Self::Block(items) => write!(out, "{{\n{}}}", items.iter().map(Item::to_string).collect::<String>()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_syntaxes_give_the_same_items_and_are_written_back_whole() {
        let hcl = "# one\r\nquiet = true // two\r\ninstall { /* three\n */ over { \"a/b\" = \"C:\\\\x#y\" } \
            direct { exclude = [\"a/*\",] } }";
        let json = r#"{"quiet": true, "unset": null,
            "install": [{"over": {"a/b": "C:\\x#y"}, "direct": [{"exclude": ["a\/*"]}]}]}"#;
        let items = parse(hcl).unwrap();
        assert_eq!(items[1].value.get("over").unwrap().get("a/b").unwrap().text(), Some(r"C:\x#y"));
        assert_eq!(parse(json).unwrap(), items);
        assert_eq!(parse(&items.iter().map(Item::to_string).collect::<String>()).unwrap(), items);
    }

    #[test]
    fn an_error_gives_the_line_but_not_its_text() {
        let error = format!("{:#}", parse("credentials \"host\" {\n  token = \"hush\n}").unwrap_err());
        assert!(error.starts_with("at line 2: a string is not closed") && !error.contains("hush"), "{error}");
        assert!(format!("{:#}", parse(&format!("a = {}", "[".repeat(99))).unwrap_err()).contains("too deeply"));
    }
}
