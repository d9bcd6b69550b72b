package dev.millrace.lucene;

import dev.millrace.spi.search.IndexEntry;
import java.io.IOException;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** Splits an {@link IndexEntry}'s words at their spaces. */
final class SpaceAnalyzer extends Analyzer {
    @Override
    protected TokenStreamComponents createComponents(String slot) {
        return new TokenStreamComponents(new Tokenizer() {
            private final CharTermAttribute word = addAttribute(CharTermAttribute.class);

            @Override
            public boolean incrementToken() throws IOException {
                clearAttributes();
                for (int c = input.read(); c >= 0 && c != ' '; c = input.read()) {
                    word.append((char) c);
                }
                return word.length() > 0;
            }
        });
    }
}
