package dev.millrace.hazelcast.storage;

import com.hazelcast.config.IndexConfig;
import com.hazelcast.config.IndexType;
import dev.millrace.query.Field;
import dev.millrace.spi.query.Schema;
import java.util.ArrayList;
import java.util.List;

/**
 * A field with an index.
 *
 * @param isSorted numbers and dates are mostly asked for by range. Other fields get a hash index, which is quicker for
 *     equality and serves a range by walking its distinct values
 */
public record IndexedField(int number, boolean isSorted) {
    public static List<IndexedField> of(Schema schema) {
        var indexed = new ArrayList<IndexedField>();
        for (Field field : schema.fields()) {
            if (field.hasIndex()) {
                indexed.add(new IndexedField(
                        schema.numberOf(field.name()),
                        field.type() == Field.Type.NUMBER || field.type() == Field.Type.DATE));
            }
        }
        return indexed;
    }

    public static IndexedField of(IndexConfig config) {
        return new IndexedField(
                Integer.parseInt(config.getName().substring(FieldExtractor.ATTRIBUTE.length())),
                config.getType() == IndexType.SORTED);
    }

    static String indexName(int number) {
        return FieldExtractor.ATTRIBUTE + number;
    }

    public IndexConfig config() {
        return new IndexConfig(
                        isSorted ? IndexType.SORTED : IndexType.HASH, FieldExtractor.ATTRIBUTE + "[" + number + "]")
                .setName(indexName(number));
    }
}
