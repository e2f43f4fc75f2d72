//! Writes small OpenStreetMap files.

/// A message of Protocol Buffers.
#[derive(Default)]
struct Message(Vec<u8>);

fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value > 127 {
        bytes.push(value as u8 | 128);
        value >>= 7;
    }
    [bytes, vec![value as u8]].concat()
}

impl Message {
    fn number(self, field: u64, value: u64) -> Self {
        Self([self.0, varint(field << 3), varint(value)].concat())
    }

    fn bytes(self, field: u64, value: &[u8]) -> Self {
        Self([self.0, varint(field << 3 | 2), varint(value.len() as u64), value.into()].concat())
    }

    fn packed(self, field: u64, values: impl IntoIterator<Item = u64>) -> Self {
        self.bytes(field, &Vec::from_iter(values.into_iter().flat_map(varint)))
    }

    fn deltas(self, field: u64, values: &[i64]) -> Self {
        let deltas = values.iter().zip([0].iter().chain(values)).map(|(value, last)| value - last);
        self.packed(field, deltas.map(|delta| (delta << 1 ^ delta >> 63) as u64))
    }
}

/// A zlib stream of one stored block.
fn zlib(bytes: &[u8]) -> Vec<u8> {
    let add = |(a, b): (u32, u32), &byte| {
        let a = (a + u32::from(byte)) % 65_521;
        (a, (a + b) % 65_521)
    };
    let ((a, b), length) = (bytes.iter().fold((1, 0), add), bytes.len() as u16);
    let lengths = [length.to_le_bytes(), (!length).to_le_bytes()].concat();
    [&[0x78, 1, 1], &lengths[..], bytes, &(b << 16 | a).to_be_bytes()].concat()
}

fn blob(kind: &str, content: Message) -> Vec<u8> {
    let blob = Message::default().number(2, content.0.len() as u64).bytes(3, &zlib(&content.0)).0;
    let header = Message::default().bytes(1, kind.as_bytes()).number(3, blob.len() as u64).0;
    [(header.len() as u32).to_be_bytes().into(), header, blob].concat()
}

/// A file with a block for each element. Tags are written as `key=value key=value`.
pub struct Pbf(pub Vec<u8>);

impl Pbf {
    pub fn new() -> Self {
        Self(blob("OSMHeader", Message::default().bytes(4, b"OsmSchema-V0.6")))
    }

    pub fn node(&mut self, id: i64, (lon, lat): (f64, f64), tags: &str) {
        let [lon, lat] = [lon, lat].map(|degrees| [(degrees * 1e7).round() as i64]);
        let node = Message::default().deltas(1, &[id]).deltas(8, &lat).deltas(9, &lon);
        let count = 2 * tags.matches('=').count() as u64;
        self.block(2, node.packed(10, (1..=count).chain([0])), tags);
    }

    pub fn way(&mut self, id: u64, nodes: &[i64], tags: &str) {
        self.block(3, tagged(id, tags).deltas(8, nodes), tags);
    }

    /// A way that lists one tag many times, though its text is stored once.
    pub fn way_repeating(&mut self, tag: &str, times: usize) {
        let way = Message::default().number(1, 1).packed(2, vec![1; times]);
        self.block(3, way.packed(3, vec![2; times]), tag);
    }

    pub fn relation(&mut self, id: u64, ways: &[i64], tags: &str) {
        let each = |value| vec![value; ways.len()];
        let relation = tagged(id, tags).packed(8, each(0)).deltas(9, ways).packed(10, each(1));
        self.block(4, relation, tags);
    }

    fn block(&mut self, field: u64, element: Message, tags: &str) {
        let strings = [""].into_iter().chain(tags.split([' ', '=']));
        let table = strings.fold(Message::default(), |table, text| table.bytes(1, text.as_bytes()));
        let group = Message::default().bytes(field, &element.0);
        self.0.extend(blob("OSMData", Message::default().bytes(1, &table.0).bytes(2, &group.0)));
    }
}

fn tagged(id: u64, tags: &str) -> Message {
    let keys = (0..tags.matches('=').count() as u64).map(|tag| 2 * tag + 1);
    Message::default().number(1, id).packed(2, keys.clone()).packed(3, keys.map(|key| key + 1))
}
