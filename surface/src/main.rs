//! Prints each public item in the file of rustdoc's JSON that its argument names.

fn main() -> Result<(), public_api::Error> {
    let json = std::env::args().nth(1).expect("the path of rustdoc's JSON");
    print!("{}", public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?);
    Ok(())
}
