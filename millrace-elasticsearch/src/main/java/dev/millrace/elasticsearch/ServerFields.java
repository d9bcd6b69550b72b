package dev.millrace.elasticsearch;

import dev.millrace.query.Field;
import java.util.Map;

/**
 * Says in which of the server's fields an index has each slot. Most are below {@code _millrace}, and the source spells them
 * out. But a string is its own term, so the server can take that from the document: a keyword field then is the slot, and
 * a text field is copied to it.
 *
 * @param derived the declared fields whose terms the server takes from the document, by their slots
 * @param analysed the text fields for which the user has chosen an analyser, by the slots of their words
 */
record ServerFields(Map<String, Field> derived, Map<String, String> analysed) {
    String nameOf(String slot) {
        Field field = derived.get(slot);
        return field != null && field.type() == Field.Type.KEYWORD ? field.name() : SourceFormat.slot(slot);
    }
}
