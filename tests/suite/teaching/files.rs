use super::random_graph;
use crate::support::{Driver, error, fast};

fn written(statement: &str, path: &str) -> String {
    let mut driver = Driver::new(fast());
    driver.output(&format!("{statement} to {path:?}"));
    assert_eq!(driver.host.json[0]["file"], path);
    String::from_utf8(driver.host.files.pop_first().unwrap().1).unwrap()
}

#[test]
fn a_table_goes_to_each_format() {
    assert_eq!(written("table Cutting(1..2, 2)", "t.CSV"), "w,outcome,sg\n1,N,\n2,P,0\n");
    assert_eq!(
        written("table Nim(0..1)", "t.md"),
        "| n | outcome | sg |\n| --: | --- | --: |\n| 0 | **P** | **0** |\n| 1 | N | 1 |\n"
    );
    assert_eq!(
        written("table Wythoff(1..1, 1..2)", "t.tex"),
        "\\begin{tabular}{r|rr}\n  a \\textbackslash{} b & 1 & 2 \\\\\n  \\hline\n  1 & 2 & \\textbf{0} \\\\\n\\end{tabular}\n"
    );
    assert_eq!(written("table Nim(1..0)", "t.md").lines().count(), 2);
    assert_eq!(error("table Nim(0..1) to \"t.svg\"").hint(), Some("end the name in `.csv` or `.md` or `.tex`"));
}

#[test]
fn strings_stay_text_in_a_table() {
    let table = r#"table -1 for s in ["=1+1", "a,\"b\"\n", "<b>|*x*", "\\input{x}%"]"#;
    let csv = written(table, "t.csv");
    let rows: Vec<_> = csv::Reader::from_reader(csv.as_bytes()).into_records().map(Result::unwrap).collect();
    assert_eq!([&rows[0][0], &rows[0][1], &rows[1][0]], ["'=1+1", "-1", "a,\"b\"\n"]);
    assert!(written(table, "t.md").contains(r"| \<b\>\|\*x\* | -1 |"));
    assert!(written(table, "t.tex").contains(r"\textbackslash{}input\{x\}\% & $-1$"));
}

#[test]
fn strings_stay_text_in_a_picture() {
    let diagram = r#"game G(s: str) { move go(t in ["<script>&\"" + chr(1)]) if s == "" -> G(t) }; diagram G("")"#;
    let svg = written(diagram, "d.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(document.descendants().any(|node| node.text() == Some("<script>&\"\\u{1}")));
    assert!(written(diagram, "d.dot").contains(r#"G(\"<script>&amp;\\\"\\u{1}\")"#));
    roxmltree::Document::parse(&written("plot n < 2 for n in 0..3", "p.svg")).unwrap();
}

/// Graphviz reads `\\` as a backslash, and a backslash before anything else as an order.
#[test]
fn no_backslash_of_the_user_starts_an_escape_in_dot() {
    let game = r#"game G(s: str) { move go(t in ["a\\l\\N\\"]) if s == "\\r" -> G(t); show s }; diagram G("\\r")"#;
    let dot = written(game, "d.dot");
    assert!(dot.contains(r#"[label="a\\l\\N\\\nP · sg 0""#), "{dot}");
    let rest = dot.replace(r"\\", "").replace("\\\"", "").replace(r"\nP ·", "").replace(r"\nN ·", "");
    assert!(!rest.contains('\\'), "{dot}");
}

#[test]
fn a_latex_table_says_what_its_characters_need() {
    for (table, is_unicode) in
        [("table 石 for 石 in 0..1", true), ("table \"α\" for n in 0..1", true), ("table Nim(0..1)", false)]
    {
        let mut driver = Driver::new(fast());
        driver.output(&format!("{table} to \"t.tex\""));
        let tex = String::from_utf8(driver.host.files.pop_first().unwrap().1).unwrap();
        assert_eq!(tex.starts_with('%') && tex.contains("xelatex"), is_unicode, "{tex}");
        assert_eq!(driver.host.remarks.iter().any(|note| note.to_string().contains("xelatex")), is_unicode);
    }
}

#[test]
fn a_diagram_has_every_node_and_arrow_and_no_overlap() {
    let mut random = fastrand::Rng::with_seed(6);
    for count in (1..14).cycle().take(60) {
        let mut driver = Driver::new(fast());
        let (graph, _) = random_graph(&mut random, count);
        driver.output(&format!("{graph}\ndiagram G({}) to \"d.svg\"", count - 1));
        let svg = String::from_utf8(driver.host.files.pop_first().unwrap().1).unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let grouped = |name| {
            document
                .descendants()
                .filter(move |node| node.has_tag_name(name) && node.parent().unwrap().has_tag_name("g"))
        };
        let number = |node: roxmltree::Node, name| node.attribute(name).unwrap().parse::<f64>().unwrap();
        let extent = |node| {
            [("x", "width"), ("y", "height")]
                .map(|(at, size)| [number(node, at), number(node, at) + number(node, size)])
        };
        let boxes: Vec<_> = grouped("rect").map(extent).collect();
        let listed = |key: &str| driver.host.json[0][key].as_array().unwrap().len();
        assert_eq!(boxes.len(), listed("nodes"), "{graph}");
        assert!(grouped("path").count() >= 2 * listed("edges") && !svg.contains("NaN"), "{graph}");
        let size = ["width", "height"].map(|name| number(document.root_element(), name));
        for (index, a) in boxes.iter().enumerate() {
            assert!((0..2).all(|axis| a[axis][0] >= 0.0 && a[axis][1] <= size[axis]), "{graph}");
            let is_apart = |b: &[[f64; 2]; 2]| (0..2).any(|axis| a[axis][1] < b[axis][0] || b[axis][1] < a[axis][0]);
            assert!(boxes[..index].iter().all(is_apart), "{graph}");
        }
    }
}

#[test]
fn a_million_points_give_a_small_file() {
    let plots = [
        "plot n * n % 1000003 % 97 for n in 0..999999",
        "plot (a * b * b + a * a) % 1009 for a in 0..999 for b in 0..999",
    ];
    for plot in plots {
        let svg = written(plot, "p.svg");
        assert!(svg.len() < 200_000 && roxmltree::Document::parse(&svg).is_ok(), "{} bytes for {plot}", svg.len());
    }
}
