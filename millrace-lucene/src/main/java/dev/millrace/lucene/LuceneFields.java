package dev.millrace.lucene;

import dev.millrace.document.Document;
import dev.millrace.json.Json;
import dev.millrace.spi.search.IndexEntry;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.SearchIndex.IndexedDocument;
import dev.millrace.view.Revision;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.document.Field.Store;
import org.apache.lucene.document.IntPoint;
import org.apache.lucene.document.KeywordField;
import org.apache.lucene.document.NumericDocValuesField;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.IndexableField;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.StoredFields;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.BytesRef;

/** A document's Lucene fields: its index entry, its revision, and its exact JSON unless it is a tombstone. */
final class LuceneFields {
    static final Term TOMBSTONE = new Term("state", "tombstone");
    static final String PARTITION = "partition";

    private static final String REVISION = "revision";
    private static final String BODY = "body";

    private LuceneFields() {}

    static Term id(String key) {
        return new Term(IndexLayout.KEY, key);
    }

    static List<IndexableField> of(Document document, IndexLayout layout) {
        var fields = new ArrayList<IndexableField>();
        fields.add(new KeywordField(IndexLayout.KEY, document.key(), Store.YES));
        fields.add(new IntPoint(PARTITION, document.partition()));
        fields.add(new NumericDocValuesField(REVISION, document.revision().value()));
        fields.add(new StoredField(REVISION, document.revision().value()));
        if (document.state() != Document.State.PRESENT) {
            fields.add(new StringField(TOMBSTONE.field(), TOMBSTONE.text(), Store.NO));
            return fields;
        }
        fields.add(new StoredField(BODY, document.body().bytes()));
        IndexEntry entry = layout.entry(document.body());
        entry.terms()
                .forEach((slot, terms) -> terms.forEach(term -> fields.add(new KeywordField(slot, term, Store.NO))));
        entry.words().forEach((slot, words) -> fields.add(new TextField(slot, words, Store.NO)));
        return fields;
    }

    static IndexedDocument copy(StoredFields stored, int number) throws IOException {
        org.apache.lucene.document.Document fields = stored.document(number);
        BytesRef body = fields.getBinaryValue(BODY);
        return new IndexedDocument(
                fields.get(IndexLayout.KEY),
                new Revision(fields.getField(REVISION).numericValue().longValue()),
                body == null ? Json.NULL : Json.trusted(BytesRef.deepCopyOf(body).bytes),
                false,
                false);
    }

    /** Returns the revision of each of these keys that the index holds. */
    static Map<String, Revision> revisions(IndexSearcher searcher, List<String> keys) throws IOException {
        // In order, each seek goes on from the one before.
        List<BytesRef> sorted = keys.stream().map(BytesRef::new).sorted().toList();
        var revisions = new HashMap<String, Revision>();
        for (LeafReaderContext leaf : searcher.getIndexReader().leaves()) {
            TermsEnum terms = Terms.getTerms(leaf.reader(), IndexLayout.KEY).iterator();
            Bits live = leaf.reader().getLiveDocs();
            PostingsEnum holders = null;
            for (BytesRef key : sorted) {
                if (!terms.seekExact(key)) {
                    continue;
                }
                holders = terms.postings(holders, PostingsEnum.NONE);
                while (holders.nextDoc() != PostingsEnum.NO_MORE_DOCS) {
                    NumericDocValues values = DocValues.getNumeric(leaf.reader(), REVISION);
                    if ((live == null || live.get(holders.docID())) && values.advanceExact(holders.docID())) {
                        revisions.put(key.utf8ToString(), new Revision(values.longValue()));
                    }
                }
            }
        }
        return revisions;
    }
}
