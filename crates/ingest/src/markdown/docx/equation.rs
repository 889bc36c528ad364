//! An equation in one line, so that no two of its figures run together.

use crate::markdown::typography;
use crate::markdown::xml::Element;

pub fn push(element: &Element, text: &mut String) {
    let part = |name: &str| element.find(name).map(line).unwrap_or_default();
    let sign = |path: &str, usual| element.value(path).unwrap_or(usual).to_owned();
    match element.name.as_str() {
        "t" => text.push_str(&element.text),
        "del" | "moveFrom" => {}
        "f" => typography::push_fraction(text, &part("num"), &part("den")),
        "rad" => {
            push_limits(text, "", &part("deg"));
            text.extend(["√", &typography::bracketed(&part("e"))]);
        }
        "sSup" | "sSub" | "sSubSup" | "limLow" => {
            let is_fraction = element.find("e/f").is_some();
            text.push_str(&if is_fraction { typography::bracketed(&part("e")) } else { part("e") });
            push_limits(text, &(part("sub") + &part("lim")), &part("sup"));
        }
        "nary" | "sPre" => {
            text.push_str(&sign("naryPr/chr", if element.name == "nary" { "∫" } else { " " }));
            push_limits(text, &part("sub"), &part("sup"));
            text.extend([" ", &part("e")]);
        }
        "d" => {
            let terms = Vec::from_iter(element.all("e").map(line)).join(&sign("dPr/sepChr", "|"));
            text.extend([sign("dPr/begChr", "("), terms, sign("dPr/endChr", ")")]);
        }
        // The cells and rows of a matrix, a function's argument, and equations below each other.
        "m" | "mr" | "eqArr" | "func" | "limUpp" | "oMathPara" => {
            let parts = element.children.iter().map(line).filter(|part| !part.is_empty());
            let gap = if matches!(element.name.as_str(), "mr" | "func") { " " } else { "; " };
            text.push_str(&parts.collect::<Vec<_>>().join(gap));
        }
        _ => element.children.iter().for_each(|child| push(child, text)),
    }
}

fn line(element: &Element) -> String {
    let mut text = String::new();
    push(element, &mut text);
    text
}

fn push_limits(text: &mut String, lower: &str, upper: &str) {
    text.push_str(&typography::index(lower));
    text.push_str(&typography::power(upper));
}
