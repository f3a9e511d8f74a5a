//! STL, binary and text.

use std::io::Cursor;

use glam::{DVec3, Vec3};

use super::{Fault, Parsed, Soup, check_count, check_vertex, text};
use crate::model::geometry::fan;

/// 80 bytes of free text, then the number of triangles.
const HEADER: usize = 84;
const RECORD: usize = 50;

pub fn parse(bytes: Vec<u8>) -> Parsed<Soup> {
    let claimed = bytes.get(80..).and_then(<[u8]>::first_chunk).map(|count| u32::from_le_bytes(*count));
    // Many binary files begin with "solid" too. Any count under 2²⁴ holds a zero byte, and text has none.
    let fits = claimed.is_some_and(|count| bytes.len() as u64 == HEADER as u64 + RECORD as u64 * u64::from(count));
    let is_text = !fits && (text::is_utf16(&bytes) || !bytes.iter().take(HEADER + 4 * RECORD).any(|&byte| byte == 0));
    match claimed {
        Some(claimed) if !is_text => parse_binary(bytes, claimed as usize),
        None if !is_text => Err("is cut off within its header: export it again".into()),
        _ => parse_text(&text::decode(bytes)),
    }
}

fn parse_binary(mut bytes: Vec<u8>, claimed: usize) -> Parsed<Soup> {
    let (held, spare) = ((bytes.len() - HEADER) / RECORD, (bytes.len() - HEADER) % RECORD);
    if claimed > held {
        let problem = format!("its header claims {claimed} triangles and it holds {held}");
        return Err(format!("is cut off or damaged: {problem}. Export it again").into());
    }
    // Programs that stream their output leave the count too low. Others pad the file.
    let count = if spare == 0 { held } else { claimed };
    check_count(count)?;
    bytes[..80].fill(0);
    bytes[80..HEADER].copy_from_slice(&(count as u32).to_le_bytes());

    let damaged = |error| format!("is damaged ({error}): export it again");
    let mut soup = Soup::default();
    for triangle in stl_io::create_stl_reader(&mut Cursor::new(bytes)).map_err(damaged)? {
        soup.push(triangle.map_err(damaged)?.vertices.map(|vertex| Vec3::from(vertex.0).as_dvec3()))?;
    }
    Ok(soup)
}

/// Not through stl_io, which stops after one solid, refuses capitals and unset normals, and rounds to f32.
fn parse_text(text: &str) -> Parsed<Soup> {
    let (mut soup, mut ring, mut is_open) = (Soup::default(), Vec::new(), false);
    let mut last = 0;
    for (number, line) in (1..).zip(text.lines()) {
        last = number;
        let fault = |problem: &str| Fault::from(format!("{} {problem}", text::quote(line))).at(number);
        let mut words = line.split_whitespace();
        let Some(keyword) = words.next() else { continue };
        let is = |wanted: &str| keyword.eq_ignore_ascii_case(wanted);
        if is("vertex") {
            let [Some(x), Some(y), Some(z)] = [(); 3].map(|()| words.next()?.parse().ok()) else {
                return Err(fault("is cut off or is not a vertex: write three numbers, such as vertex 1 0.5 -2"));
            };
            check_vertex(DVec3::new(x, y, z)).map_err(|fault| fault.at(number))?;
            ring.push(DVec3::new(x, y, z));
            is_open = true;
        } else if is("endloop") || is("endfacet") || is("endsolid") || is("end") {
            if matches!(ring.len(), 1 | 2) {
                return Err(fault("ends a facet of fewer than three vertices: export the file again"));
            }
            fan(&ring).try_for_each(|corners| soup.push(corners))?;
            ring.clear();
            is_open = !(is("endsolid") || words.next().is_some_and(|word| word.eq_ignore_ascii_case("solid")));
        } else if is("solid") || is("facet") || is("outer") {
            if !ring.is_empty() {
                return Err(fault("comes before the last facet's endloop: export the file again"));
            }
            is_open = true;
        } else if !(is("color") || keyword.starts_with(['#', ';'])) {
            return Err(fault("is not a line of an STL file: export the file again"));
        }
    }
    if is_open {
        return Err(Fault::from("is cut off, since no endsolid closes it: export it again").at(last));
    }
    Ok(soup)
}
