use serde_json::{Value, json};

use super::*;

fn rows(text: &str) -> Value {
    csv_rows(text.as_bytes(), "t.csv").unwrap_or_else(|fault| panic!("{text:?}: {fault}"))
}

const CLEAN: &str = "name,year,value\nOslo,2020,1234.5\n\"Lima, Peru\",2021,-17\nBern,2022,\n";

#[test]
fn every_way_to_save_a_table_gives_the_same_rows() {
    let expected = json!([
        { "name": "Oslo", "year": 2020, "value": 1234.5 },
        { "name": "Lima, Peru", "year": 2021, "value": -17 },
        { "name": "Bern", "year": 2022 },
    ]);
    let semicolons = "name;year;value\nOslo;2020;1234,5\nLima, Peru;2021;-17\nBern;2022;\n";
    for text in [
        CLEAN.to_owned(),
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n\n,,\n  \n"),
        CLEAN.replace('\n', ",,\n"),
        CLEAN.lines().map(|line| format!(",{line}\n")).collect(),
        format!("Cities\n\n{CLEAN}"),
        format!("Cities,,\nExported,2024,\n,,\n{CLEAN}"),
        format!("Cities; large\nSource: census\nUnit: 1\nPage 1\nDraft\n{CLEAN}"),
        CLEAN.replace("1234.5", "\"1,234.50\"").replace("2020", "\"2,020\""),
        CLEAN.replace("1234.5", "1.2345E+03").replace("2020", "2020.0").replace("-17", "(17)"),
        " name , year , value \n Oslo , 2020 , 1234.5\n \"Lima, Peru\" , 2021 ,\u{2212}17\nBern,\u{a0}2022, \n"
            .to_owned(),
        semicolons.to_owned(),
        semicolons.replace("1234,5", "1.234,5").replace("2020", "2.020"),
        semicolons.replace("1234,5", "1\u{202f}234,5"),
        semicolons.replace("1234,5", "1'234.5"),
        semicolons.replace(';', "\t"),
        format!("sep=;\r\n{semicolons}"),
        format!("Cities, by year, in short\n{semicolons}"),
    ] {
        assert_eq!(rows(&text), expected, "{text:?}");
    }
}

#[test]
fn headers_are_found_in_narrow_sparse_and_numeric_tables() {
    for (text, expected) in [
        ("a\n1\n2\n", json!([{ "a": 1 }, { "a": 2 }])),
        ("a,b\n", json!([])),
        ("Title\na,b\n1,2\n", json!([{ "a": 1, "b": 2 }])),
        ("Title,\nname,2020\nx,2\n", json!([{ "name": "x", "2020": 2 }])),
        (
            "Title\n,2020,2021\nx,1,2\ny,3,\nz,4,5\n",
            json!([{ "label": "x", "2020": 1, "2021": 2 }, { "label": "y", "2020": 3 }, { "label": "z", "2020": 4, "2021": 5 }]),
        ),
        ("a,b,c\nx,,\ny,,\nz,p,q\n", json!([{ "a": "x" }, { "a": "y" }, { "a": "z", "b": "p", "c": "q" }])),
        (",a,b\nx,p,q\ny,r,s\n", json!([{ "label": "x", "a": "p", "b": "q" }, { "label": "y", "a": "r", "b": "s" }])),
        ("a;b\n1,5;2,5\n3,5;4,5\n", json!([{ "a": 1.5, "b": 2.5 }, { "a": 3.5, "b": 4.5 }])),
        ("a,b\nx;y;z,\"say \"\"hi\"\"\nagain\"\n", json!([{ "a": "x;y;z", "b": "say \"hi\"\nagain" }])),
        ("a,b\n\"1,234\",1.234\n", json!([{ "a": 1234, "b": 1.234 }])),
    ] {
        assert_eq!(rows(text), expected, "{text:?}");
    }
}

#[test]
fn what_only_resembles_a_number_stays_text() {
    for cell in
        ["007", "nan", "inf", "-inf", "1e999", "0x10", "1.2.3", "2020-01-31", "12%", "-", ".", "e5", "1e", "1 2"]
    {
        assert_eq!(rows(&format!("a,b\n{cell},1\n")), json!([{ "a": cell, "b": 1 }]));
    }
    let long = "123456789012345678901234";
    assert_eq!(rows(&format!("a\n{long}\n")), json!([{ "a": long }]));
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line_value_and_fix() {
    for (text, start, fix) in [
        ("a;b\nx;1\ny;1,234\n", "t.csv:3: '1,234' could be 1234 or the decimal 1.234", "write 1234 or 1.2340"),
        ("a\tb\r\rx\t1.234\r", "t.csv:3: '1.234' could be 1234", "1.2340"),
        ("a;b\nx;1,5\ny;2.5\nz;1.234\n", "t.csv:4: '1.234'", "1.2340"),
        ("\na,b,a\n1,2,3\n", "t.csv:2: two columns are named 'a'", "own name"),
        ("a,b\n\"x\ny\",1\nz,1,234\n", "t.csv:4: the row 'z,1,234' has 3 cells", "put quotes"),
        ("a,b\nx,1,5\ny,2,5\n", "t.csv:2: the row 'x,1,5' has 3 cells", "put quotes"),
        ("a,b,c\n1,2,3\n4,5\n", "t.csv:3: the row '4,5' has 2 cells", "empty cell"),
        ("price\n1,5\n2,5\n", "t.csv:2: the row '1,5' has 2 cells", "put quotes"),
        ("a,b\nx,Lima, Peru\ny,Oslo, Norway\n", "t.csv:2: the row 'x,Lima,Peru' has 3 cells", "put quotes"),
        ("a,,c\nx,y,z\np,q,r\n", "t.csv:2: 'y' is in column 2", "name it on line 1"),
        ("a,,c\n1,2,3\n", "t.csv:2: '2' is in column 2", "name it on line 1"),
        ("a,b\n\"x,1\ny,2\n", "t.csv:2: the quote that opens '\"x,1' is never closed", "end the cell"),
        ("a,b\n\"x,1\n\"y\",2\n", "t.csv:2: the quote that opens '\"x,1' is not closed", "end the cell"),
        (" \n,,\n", "t.csv:1: the file is empty", "column names"),
        ("a\0,\0b\0", "t.csv:1: the file is not UTF-8", "save it"),
    ] {
        let message =
            csv_rows(text.as_bytes(), "t.csv").map(|rows| panic!("{text:?} gave {rows}")).unwrap_err().to_string();
        assert!(message.starts_with(start) && message.contains(fix), "{text:?}: {message}");
    }
}

#[test]
fn json_allows_a_byte_order_mark_and_names_the_line_of_a_fault() {
    assert_eq!(json("\u{feff}{\"a\": [1, 2.5]}\r\n".as_bytes(), "t.json").unwrap(), json!({ "a": [1, 2.5] }));
    let message = json(b"[\n1,\n]", "t.json").unwrap_err().to_string();
    assert_eq!(message, "t.json:3: invalid JSON at column 1: trailing comma");
    assert!(json(&[b'['; 100_000], "t.json").unwrap_err().to_string().contains("recursion limit"));
}

#[test]
fn mutated_tables_give_rows_or_a_message_with_a_line() {
    let mut random = fastrand::Rng::with_seed(1);
    let pieces = [",", ";", "\t", "\"", "\n", "\r", " ", ".", "e", "-", "0", "\u{a0}", "\u{e9}", "sep=", "(", ")", ""];
    for _ in 0..5000 {
        let mut text: Vec<String> = CLEAN.chars().map(String::from).collect();
        for _ in 0..random.usize(1..12) {
            let at = random.usize(..text.len());
            text[at] = pieces[random.usize(..pieces.len())].to_owned();
        }
        match csv_rows(text.concat().as_bytes(), "t.csv") {
            Ok(rows) => assert!(rows.as_array().unwrap().iter().all(Value::is_object)),
            Err(fault) => assert!(fault.to_string().split(':').nth(1).unwrap().parse::<u32>().unwrap() > 0),
        }
    }
}
