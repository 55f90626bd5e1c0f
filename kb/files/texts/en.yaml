# Places
at: "{place}: {cause}"
comma: ", "
sheet: 'sheet "{name}"'
row: "row {number}"
item: "item {number}"
line: "line {number}"
page: "page {number}"
column: "column {name}"
near: 'at "{words}"'

# Any table
unreadable: "it cannot be read: {why}"
empty: "it is empty"
too_large: "it is larger than {most} MB; split it"
unpacks_too_large: "it unpacks to more than {most} MB; split it"
cut_short: "it is damaged or cut short; save or download it again"
damaged: "it is damaged, cut short or locked with a password; save it again ({why})"
encoding: "it is not text in a known encoding; save it as UTF-8"
web_page: "it is a web page, not a table; open it in Excel or WPS and save it as XLSX"
too_many_rows: "it has more than {most:,} rows; split it"
too_many_items: "it has more than {most:,} items; split it"
too_many_keys: "its items have {count:,} different keys between them"
bad_json: "it is not valid JSON: {why}"
too_deep: "it is nested too deeply"
open_quote: 'a quotation mark is not closed, or text follows it; inside quotes, write " twice'
stray_cells: "it has values as far out as column {column} and row {row}; delete the stray cells"
values_only: "only its values are read, and not formats, links, hidden rows or struck-out text; save it as XLSX"
hidden: "it is hidden"
struck_out: "it is struck out"
struck_text: "struck-out text is left out"
striking_rule: "a rule may strike out cells in {where}; all are read"
unknown_format: "its format {code} is not understood, so it is read as {value}"
no_result: "a formula has no result yet; open the file in Excel or WPS and save it"
picture: "a picture or a text box is not read"
local_link: "a link leads to a file that customers cannot open, so only its words are kept"
worked_out_link: "a link's address is worked out by a formula, and is not read"

# Products
not_a_table: "this kind of file holds no table; use XLSX, XLS, ODS, CSV, TSV or JSON"
not_a_record: "it is not an object with a product's fields"
no_header: 'no header was found. Name the columns, such as "id", "name" and "price" (the first row has: {found})'
not_products: "it has no header that names products"
no_products: "it has no products"
too_many_products: "the catalogue would have more than {most:,} products"
heading_twice: 'two columns are headed "{heading}"; delete or rename one'
no_heading: "it has no heading, so it is left out"
hidden_column: '"{heading}" is hidden, so it is left out'
extra_cells: "it has more cells than the header; a text or a price with the separator in it needs quotes"
not_a_product: '"{text}" is not a product'
taken_as_category: '"{text}" is taken as the category of the rows below it'
withdrawn: '"{name}" is not on sale'
no_name: "it has no product name"
unknown_code: 'the catalogue has no product "{code}", and a new one needs a name'
too_long: "it is longer than {most} characters"
rounded: "the spreadsheet has rounded a long number to {text}; type it again in a text cell"
cell_error: "it holds the spreadsheet's error {text}"
not_a_price: '"{text}" is not a price; write one number, such as 129.50, or leave it empty'
price_range: '"{text}" is more than one price; give each variant a row of its own'
unclear_number: '"{text}" could have a decimal mark or a thousands separator; write it with neither, or with two decimals'
zero_price: "a price of 0 is taken as not known"
member_dearer: "the member price is above the price, so members pay the price"
member_price_kept: '"{name}" has a new price, and keeps its member price of {price}'
not_a_stock: '"{text}" is not a stock level; write a number, "in stock" or "out of stock"'
not_a_link: '"{text}" is not a web address, so it is left out'
mixed_currencies: "this price is in {one}, and others are in {other}; a catalogue has one currency"
currency_assumed: "it names no currency, so prices are taken to be in {currency}; choose another if that is wrong"
code_reused: '"{code}" is also the id of "{name}" in {other}; give each product its own'
same_variant: '"{name}" is also in {other} with another price or stock, and no column such as colour or size tells the two apart'
repeated: "it repeats {other}"
unnamed_variant: '"{name}" has several rows, and this one has no {headings}'
which_variant: '"{name}" has variants; say which one this is, by its code or by {headings}'
more_warnings: "there are {count:,} more warnings like these"
other_currency: "its prices are in {one}, and the catalogue is to be in {other}"
