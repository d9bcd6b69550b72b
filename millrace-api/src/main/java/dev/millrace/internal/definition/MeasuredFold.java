package dev.millrace.internal.definition;

import dev.millrace.view.Fold;

/** A fold whose documents never change once made, and know their size. So they need not be encoded after each event. */
public interface MeasuredFold<S> extends Fold<S> {
    /** Returns true only if encoding is sure to give an object within a document's limits. It may say false of one that does. */
    boolean surelyFits(S document);
}
