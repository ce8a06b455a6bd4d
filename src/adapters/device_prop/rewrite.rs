//! Wraps the object of each read in something that is the object itself, unless it is a `cudaDeviceProp`.
//! No line is added or removed, so diagnostics and debug information keep their places.

use super::Field;
use super::access::Code;
use crate::source::file::as_text;
use crate::source::tokens::Token;

/// The last name in the repair's header, which also tells the language.
const END_IN_C: &str = "cudashim_fields_end_in_c";
const END_IN_CXX: &str = "cudashim_fields_end_in_cxx";

pub fn reads_into_calls(text: &[u8], fields: &[&Field]) -> Vec<u8> {
    let readable = as_text(text);
    let code = Code::of(&readable);
    let all = || 0..code.0.len();
    let header_end = all().find(|&at| code.is(at, &[END_IN_C, END_IN_CXX]));
    let definition = all().find(|&at| code.is(at, &["cudaDeviceProp"]) && code.is(at + 1, &["{"]));
    let Some((header_end, definition)) = header_end.zip(definition) else { return text.to_vec() };
    let is_cxx = code.is(header_end, &[END_IN_CXX]);
    // C needs the struct to be complete; a template can come before it.
    let first = if is_cxx { header_end } else { header_end.max(definition) };

    let mut insertions = Vec::new();
    for at in all().skip(first) {
        let Some(field) = fields.iter().find(|field| code.is(at, &[field.name])) else { continue };
        let Some(start) = code.object_read_at(at) else { continue };
        let is_pointer = code.is(at - 1, &["->"]);
        let (before, after) = if is_cxx {
            let function = if is_pointer { "cudashim_pointer" } else { "cudashim_object" };
            (format!(" {function}<{}>(", field.attribute).into_bytes(), ")")
        } else {
            (c_selection(text, &code.0[start..at - 1], field, is_pointer), "))")
        };
        // Of two that start at one place, the later is the outer.
        insertions.insert(0, (code.0[start].at, before));
        insertions.push((code.0[at - 2].end(), after.into()));
    }
    insertions.sort_by_key(|(offset, _)| *offset);

    let mut rewritten = Vec::with_capacity(text.len());
    let mut copied = 0;
    for (offset, insertion) in insertions {
        rewritten.extend_from_slice(&text[copied..offset]);
        rewritten.extend(insertion);
        copied = offset;
    }
    rewritten.extend_from_slice(&text[copied..]);
    rewritten
}

/// A `_Generic` up to its default, which is the object. Every branch must be valid for every type; one is evaluated.
fn c_selection(text: &[u8], object: &[Token], field: &Field, is_pointer: bool) -> Vec<u8> {
    let template = if is_pointer {
        " (__extension__ _Generic(*(@), struct cudaDeviceProp: cudashim_field_of(#, \
         ((const struct cudaDeviceProp *)(const void *)(@))->uuid.bytes), default: "
    } else {
        " (__extension__ _Generic((@), struct cudaDeviceProp: *cudashim_field_of(#, \
         _Generic((@), struct cudaDeviceProp: (@), default: *(struct cudaDeviceProp *)0).uuid.bytes), default: "
    };
    // Tokens that touched still touch, which keeps `>>` and `L"…"` whole.
    let spaced = object.iter().enumerate().flat_map(|(at, token)| {
        let has_gap = at > 0 && object[at - 1].end() < token.at;
        has_gap.then_some(&b' ').into_iter().chain(&text[token.at..token.end()])
    });
    bstr::ByteSlice::replace(
        template.replace('#', &field.attribute.to_string()).as_bytes(),
        "@",
        spaced.copied().collect::<Vec<_>>(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The statement with `⟦…⟧` around each object that is wrapped.
    fn marked(statement: &str) -> String {
        let lead = "cudashim_fields_end_in_cxx; struct cudaDeviceProp {}; ";
        let text = reads_into_calls(format!("{lead}{statement}").as_bytes(), &[Field::named("clockRate").unwrap()]);
        let text = String::from_utf8(text).unwrap().split_off(lead.len());
        let text = text.replace(" cudashim_object<13>(", "⟦").replace(" cudashim_pointer<13>(", "⟦");
        if text.contains('⟦') {
            text.replace(").clockRate", "⟧.clockRate").replace(")->clockRate", "⟧->clockRate")
        } else {
            text
        }
    }

    #[test]
    fn the_whole_object_is_wrapped_and_no_more() {
        for expected in [
            "x = 2 * ⟦a.b[i + 1]->c⟧.clockRate / ⟦q⟧->clockRate;",
            "return ⟦(*p)⟧.clockRate;",
            "x = (double)⟦(p)⟧.clockRate;",
            "if (*ok) ⟦(p)⟧.clockRate;",
            "x = a > ⟦(p)⟧.clockRate;",
            "x = a < b && c > ⟦(p)⟧.clockRate;",
            "x = ⟦::ns::get<std::pair<int, P *>>(1)(2)⟧.clockRate;",
            "x = (int)⟦::all[0]⟧.clockRate;",
            "x = a > ⟦::p⟧.clockRate;",
            "x = ⟦static_cast<const P &>(y)⟧.clockRate;",
            "x = ⟦this->t.template at<0>()⟧->clockRate;",
            "x = ⟦(*find)(\")\", ')')⟧.clockRate;",
            "x = ⟦Device{0}.properties()⟧.clockRate;",
            "x = ⟦p++⟧->clockRate;",
            "x = mask & ⟦p⟧.clockRate;",
            "x = ⟦all[⟦own⟧.clockRate]⟧.clockRate;",
            "x = 1'000 * ⟦p\n# 7 \"it's.h\"\n[0]⟧.clockRate;",
        ] {
            assert_eq!(marked(&expected.replace(['⟦', '⟧'], "")), expected);
        }
    }

    #[test]
    fn all_but_plain_reads_are_left_alone() {
        for statement in [
            "p.clockRate = 1; p->clockRate >>= 1; ++p.clockRate; p.clockRate--;",
            "f(&p.clockRate, (int *)&(p->clockRate));",
            "int clockRate = own.clockRate() + this->clockRate + Own::clockRate;",
            "Own own = {.clockRate = 1, .inner.clockRate{2}};",
            "x = __builtin_offsetof(Outer, inner.clockRate);",
            "const int &rate = make().clockRate;",
            "puts(\"p.clockRate\\\" p.clockRate\" R\"x(\" p.clockRate)x\"); // p.clockRate",
            "\n#pragma omp parallel if(p.clockRate)\n",
            ") ] > .clockRate",
        ] {
            assert_eq!(marked(statement), statement);
        }
    }

    proptest::proptest! {
        #[test]
        fn any_text_keeps_its_lines(text in r#"(clockRate|\.|->|[a()\[\]<>{}&"'\\ \n#]|::|R"|/\*){0,30}"#) {
            proptest::prop_assert_eq!(marked(&text).matches('\n').count(), text.matches('\n').count());
        }
    }
}
