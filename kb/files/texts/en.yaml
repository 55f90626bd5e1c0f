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

# FAQ tables
not_imported: "{cause}. Nothing was imported."
unknown_kind: "this kind of file is not read; use XLSX, XLS, CSV, TSV, JSON, MD, TXT, DOCX or PDF"
no_entries: "it has no entries"
not_an_entry: "it is not an object with a question and an answer"
none_in_force: "it has no question whose entry is in force"
not_in_force: 'no entry in force has the question "{question}"'
other_answer: '"{question}" has a different answer in {other}'
bad_row: "{cause}. Mend it, or leave such rows out with --skip-bad-rows"
no_answer_column: 'there is no answer column; name one "标准答案" or "answer" (found: {found})'
no_question_column: 'there is no question column; name one "标准问题" or "question" (found: {found})'
and_hidden: "{cause}. A hidden column gives no answers"
no_faq_header: "no header was found. Name the columns 标准问题 and 标准答案 (question and answer), or keep only those two"
not_faq: "it has no question and answer columns"
swapped: "its questions seem to be in the second column; add a header that says so"
unused_columns: "columns not used: {names}"
entry_struck_out: "its question or its answer is struck out"
not_a_question: '"{text}" is not a question with an answer'
extra_faq_cells: "it has more cells than the header; a text with the separator in it needs quotes"
switched_off: "it is switched off"
continues_left_out: "it continues a row that was left out"
no_question: "the question is empty"
no_answer: '"{question}" has no answer'
left_out_for: "it is left out for being {fault}"
question_is: "its question is {fault}"
answer_is: "its answer is {fault}"
a_picture: "a picture, which is not read"
an_error: "the spreadsheet's error {text}"
not_a_flag: '"{text}" is neither yes nor no; write 是 or 否, yes or no'
unclear_date: '"{text}" could be day first or month first; write it as year-month-day'
not_a_date: '"{text}" is not a date; write it as year-month-day'
cell_too_long: '"{question}" has more text than a spreadsheet cell holds; export CSV or JSONL'

# Documents
endless: 'under "{name}", {count:,} characters go by with no end of a sentence'
too_many_pages: "it has more than {most:,} pages; split it"
password: "it needs a password to open; save a copy without one"
not_pdf: "it is damaged or is not a PDF; save or download it again"
no_text: "it holds no text; a scan must go through text recognition first"
unknown_characters: "its font does not say what some characters are; check the passages"
unread_picture: "a picture is not read"
scan: "it is a picture or a scan, and is not read"
struck_words: 'struck-out text is left out: "{text}"'
not_docx: "it is damaged or is not a Word document; save it again as DOCX"
embedded_document: "an embedded document is not read; open the file in Word and save it"
unread_chart: "a chart is not read"
unread_equation: "an equation is not read"
unread_file: "an embedded file is not read"
unread_symbol: "a symbol is not read"
tracked: "a tracked change is read as accepted"
hidden_text: "hidden text is left out"

# Products that come as JSON
of_product: 'product "{id}": {fault}'
no_id_or_name: "it needs an id and a name"
same_options: "each variant needs options of its own"
bad_text: "{name} is longer than {most} characters, or holds NUL"
bad_address: "a link or a picture must be an http(s) address, or a path from the root"
bad_price: "a price must be above 0 and below {most:,}"
bad_stock: "stock must be from 0 to {most:,}"

# Channels, sites and pages
overlaps: '"{question}" is limited to one of the same places in {other}'
