fn main() {
    console_error_panic_hook::set_once();
    ledger_web::start();
}
