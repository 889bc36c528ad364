//! Fonts that draw other signs than their codes say: in Symbol, `m` is `µ`.

/// From 0x20 and from 0xA0 on, as the font Symbol has them.
const SYMBOL_LOW: &str = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾\
                          αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼";
const SYMBOL_HIGH: &str = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓\
                           ◊〈®©™∑";
/// The signs of the picture fonts that say something, with their codes. The rest are bullets.
const WINGDINGS: [(char, &[u8]); 14] = [
    ('☐', b"\x6f\x70\x71\x72\xa8"),
    ('☒', b"\x78\xfd"),
    ('☑', b"\xfe"),
    ('✓', b"\xfc"),
    ('✗', b"\xfb"),
    ('○', b"\x6d\xa1\xa2"),
    ('◉', b"\xa4\xa5"),
    ('→', b"\xe0\xe8\xf0"),
    ('←', b"\xdf\xe7\xef"),
    ('↑', b"\xe1\xe9\xf1"),
    ('↓', b"\xe2\xea\xf2"),
    ('☎', b"\x28\x29"),
    ('☺', b"\x4a"),
    ('☹', b"\x4c"),
];
const WINGDINGS_2: [(char, &[u8]); 5] = [
    ('☐', b"\x2a\x30\xa3\xa4"),
    ('☒', b"\x51\x53\x54"),
    ('☑', b"\x52"),
    ('✓', b"\x50"),
    ('✗', b"\x4f\xcd\xce\xcf\xd0\xd1\xd2"),
];
const WEBDINGS: [(char, &[u8]); 3] = [('☐', b"\x63"), ('✓', b"\x61"), ('✗', b"\x72")];

/// What `character` shows in `font`. Programs also move these fonts' codes to U+F0xx.
pub fn meaning(font: &str, character: char) -> char {
    let is_private = matches!(character, '\u{f020}'..='\u{f0ff}');
    // This runs for every letter of a file, and few fonts' names start so.
    let may_be_sign = font.starts_with(['S', 'W', 's', 'w']) && matches!(character, '!'..='ÿ');
    if !is_private && !may_be_sign {
        return character;
    }
    let code = character as u8;
    let listed =
        |signs: &[(char, &[u8])]| signs.iter().find(|it| it.1.contains(&code)).map(|it| it.0);
    let symbol = || match code {
        0xa0.. => SYMBOL_HIGH.chars().nth(usize::from(code - 0xa0)),
        _ => SYMBOL_LOW.chars().nth(usize::from(code - 0x20)),
    };
    let is = |name: &str| {
        let mut letters = font.chars().filter(char::is_ascii_alphanumeric);
        name.chars().all(|own| letters.next().is_some_and(|it| it.eq_ignore_ascii_case(&own)))
    };
    match code {
        b' ' => ' ',
        // These signs are in both Symbol and Latin-1, and a PDF may give either code.
        _ if is("symbol") && !is_private && "µ×÷¬".contains(character) => character,
        _ if is("symbol") && !is("symbola") => symbol().unwrap_or(character),
        _ if is("wingdings2") => listed(&WINGDINGS_2).unwrap_or('•'),
        _ if is("wingdings3") => '•',
        _ if is("wingdings") => listed(&WINGDINGS).unwrap_or('•'),
        _ if is("webdings") => listed(&WEBDINGS).unwrap_or('•'),
        _ if !is_private => character,
        // Without the font's name, only the signs that people use most can be told.
        b'!'..=b'>' | b'm' | 0xa3 | 0xae | 0xb0..=0xb7 => symbol().unwrap_or(character),
        0x76 | 0xa7 | 0xd8 => '•',
        _ => listed(&WINGDINGS).unwrap_or(character),
    }
}
