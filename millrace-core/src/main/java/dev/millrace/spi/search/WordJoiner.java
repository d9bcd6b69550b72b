package dev.millrace.spi.search;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes one word of each sequence of a text's words that only punctuation keeps apart. It is given them in order. */
final class WordJoiner {
    private static final int LONGEST = 100;

    private final String text;
    private final List<Word> joined = new ArrayList<>(0);
    private final StringBuilder whole = new StringBuilder();
    private @Nullable Word last;
    private int from;

    WordJoiner(String text) {
        this.text = text;
    }

    void add(Word word) {
        Word before = last;
        if (before == null || !areJoined(before, word)) {
            endSequence();
        } else if (whole.isEmpty()) {
            from = before.from();
            whole.append(Word.JOINED).append(before.text()).append(word.text());
        } else if (whole.length() <= LONGEST) {
            whole.append(word.text());
        }
        last = word;
    }

    List<Word> finish() {
        endSequence();
        return joined;
    }

    private void endSequence() {
        if (!whole.isEmpty() && whole.length() <= LONGEST) {
            joined.add(new Word(whole.toString(), "", from, requireNonNull(last).to(), Word.Kind.RUN));
        }
        whole.setLength(0);
    }

    private boolean areJoined(Word left, Word right) {
        for (int at = left.to(); at < right.from(); at++) {
            if (Character.isWhitespace(text.charAt(at))) {
                return false;
            }
        }
        return left.joins(right);
    }
}
