package dev.millrace.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.IOContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;

/**
 * A factory keeps thousands of the members' names that its parsers have read, however long they are. This one has a long
 * text, or a stream, read by a copy of itself, which is then dropped.
 */
final class ForgetfulFactory extends JsonFactory {
    private static final long serialVersionUID = 1;
    private static final int SHORT_LENGTH = 2_048;

    private final boolean isSingleUse;

    ForgetfulFactory(JsonFactoryBuilder settings) {
        super(settings.disable(Feature.INTERN_FIELD_NAMES));
        isSingleUse = false;
    }

    private ForgetfulFactory(ForgetfulFactory original, boolean isSingleUse) {
        super(original, original.getCodec());
        this.isSingleUse = isSingleUse;
    }

    @Override
    public JsonFactory copy() {
        return new ForgetfulFactory(this, false);
    }

    @Override
    protected JsonParser _createParser(byte[] text, int offset, int length, IOContext context) throws IOException {
        return isSingleUse || length <= SHORT_LENGTH
                ? super._createParser(text, offset, length, context)
                : singleUse()._createParser(text, offset, length, context);
    }

    @Override
    protected JsonParser _createParser(char[] text, int offset, int length, IOContext context, boolean recyclable)
            throws IOException {
        return isSingleUse || length <= SHORT_LENGTH
                ? super._createParser(text, offset, length, context, recyclable)
                : singleUse()._createParser(text, offset, length, context, recyclable);
    }

    @Override
    protected JsonParser _createParser(InputStream text, IOContext context) throws IOException {
        return isSingleUse ? super._createParser(text, context) : singleUse()._createParser(text, context);
    }

    @Override
    protected JsonParser _createParser(Reader text, IOContext context) throws IOException {
        return isSingleUse ? super._createParser(text, context) : singleUse()._createParser(text, context);
    }

    private ForgetfulFactory singleUse() {
        return new ForgetfulFactory(this, true);
    }
}
