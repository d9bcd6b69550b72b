package dev.millrace.acceptance.docs;

/**
 * A fenced block of a page.
 *
 * @param lead the line of prose before it
 */
record Block(String page, int line, String lead, String language, String text) {
    @Override
    public String toString() {
        return page + ":" + line;
    }
}
