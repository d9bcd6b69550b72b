package dev.millrace.spi.search;

import com.ibm.icu.text.Normalizer2;
import dev.millrace.index.Language;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.ar.ArabicAnalyzer;
import org.apache.lucene.analysis.bg.BulgarianAnalyzer;
import org.apache.lucene.analysis.bn.BengaliAnalyzer;
import org.apache.lucene.analysis.br.BrazilianAnalyzer;
import org.apache.lucene.analysis.ca.CatalanAnalyzer;
import org.apache.lucene.analysis.cz.CzechAnalyzer;
import org.apache.lucene.analysis.da.DanishAnalyzer;
import org.apache.lucene.analysis.de.GermanAnalyzer;
import org.apache.lucene.analysis.el.GreekAnalyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.es.SpanishAnalyzer;
import org.apache.lucene.analysis.et.EstonianAnalyzer;
import org.apache.lucene.analysis.eu.BasqueAnalyzer;
import org.apache.lucene.analysis.fi.FinnishAnalyzer;
import org.apache.lucene.analysis.fr.FrenchAnalyzer;
import org.apache.lucene.analysis.ga.IrishAnalyzer;
import org.apache.lucene.analysis.gl.GalicianAnalyzer;
import org.apache.lucene.analysis.hi.HindiAnalyzer;
import org.apache.lucene.analysis.hu.HungarianAnalyzer;
import org.apache.lucene.analysis.hy.ArmenianAnalyzer;
import org.apache.lucene.analysis.id.IndonesianAnalyzer;
import org.apache.lucene.analysis.it.ItalianAnalyzer;
import org.apache.lucene.analysis.lt.LithuanianAnalyzer;
import org.apache.lucene.analysis.lv.LatvianAnalyzer;
import org.apache.lucene.analysis.nl.DutchAnalyzer;
import org.apache.lucene.analysis.no.NorwegianAnalyzer;
import org.apache.lucene.analysis.pt.PortugueseAnalyzer;
import org.apache.lucene.analysis.ro.RomanianAnalyzer;
import org.apache.lucene.analysis.ru.RussianAnalyzer;
import org.apache.lucene.analysis.sr.SerbianAnalyzer;
import org.apache.lucene.analysis.sv.SwedishAnalyzer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tr.TurkishAnalyzer;

/**
 * The stems and stop words of a language, by Lucene's analyser for it. That is given each word with its accents, which its
 * rules need, and the stem is folded afterwards. It is safe for any number of threads.
 */
final class Stemmer {
    private static final Map<Language, Stemmer> ALL = new ConcurrentHashMap<>();

    private final Analyzer withoutStopWords;
    private final Analyzer withAllWords;
    private final boolean hasPossessives;
    private final boolean hasDotlessI;

    private Stemmer(Analyzer usual, Function<CharArraySet, Analyzer> withStopWords) {
        this.withoutStopWords = usual;
        this.withAllWords = withStopWords.apply(CharArraySet.EMPTY_SET);
        this.hasPossessives = usual instanceof EnglishAnalyzer;
        this.hasDotlessI = usual instanceof TurkishAnalyzer;
    }

    static Stemmer of(Language language) {
        return ALL.computeIfAbsent(language, Stemmer::create);
    }

    /** Gives a word of a text its stem. */
    Word stem(String text, Word word) {
        if (word.kind() != Word.Kind.RUN) {
            return word;
        }
        boolean isPossessive = hasPossessives && word.text().equals("s") && clings(text, word.from() - 1);
        if (isPossessive || (clings(text, word.to()) && isStopWord(text, word))) {
            return word.withStem("");
        }
        String stem = Words.fold(analyse(withAllWords, text, word));
        return stem.isEmpty() ? word : word.withStem(stem);
    }

    boolean isStopWord(String text, Word word) {
        return word.kind() == Word.Kind.RUN
                && analyse(withoutStopWords, text, word).isEmpty();
    }

    /** Returns whether an apostrophe stands between two letters here. */
    private static boolean clings(String text, int at) {
        return at > 0
                && at + 1 < text.length()
                && (text.charAt(at) == '\'' || text.charAt(at) == '’')
                && Character.isLetterOrDigit(text.charAt(at - 1))
                && Character.isLetter(text.charAt(at + 1));
    }

    private String analyse(Analyzer analyser, String text, Word word) {
        String typed = text.substring(word.from(), word.to());
        String written = Normalizer2.getNFKCCasefoldInstance()
                .normalize(hasDotlessI ? typed.toLowerCase(Locale.forLanguageTag("tr")) : typed);
        var stem = new StringBuilder();
        try (TokenStream tokens = analyser.tokenStream("", written)) {
            CharTermAttribute token = tokens.addAttribute(CharTermAttribute.class);
            tokens.reset();
            while (tokens.incrementToken()) {
                stem.append(token.buffer(), 0, token.length());
            }
            tokens.end();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return stem.toString();
    }

    private static Stemmer create(Language language) {
        return switch (language) {
            case ARABIC -> new Stemmer(new ArabicAnalyzer(), ArabicAnalyzer::new);
            case ARMENIAN -> new Stemmer(new ArmenianAnalyzer(), ArmenianAnalyzer::new);
            case BASQUE -> new Stemmer(new BasqueAnalyzer(), BasqueAnalyzer::new);
            case BENGALI -> new Stemmer(new BengaliAnalyzer(), BengaliAnalyzer::new);
            case BRAZILIAN -> new Stemmer(new BrazilianAnalyzer(), BrazilianAnalyzer::new);
            case BULGARIAN -> new Stemmer(new BulgarianAnalyzer(), BulgarianAnalyzer::new);
            case CATALAN -> new Stemmer(new CatalanAnalyzer(), CatalanAnalyzer::new);
            case CZECH -> new Stemmer(new CzechAnalyzer(), CzechAnalyzer::new);
            case DANISH -> new Stemmer(new DanishAnalyzer(), DanishAnalyzer::new);
            case DUTCH -> new Stemmer(new DutchAnalyzer(), DutchAnalyzer::new);
            case ENGLISH -> new Stemmer(new EnglishAnalyzer(), EnglishAnalyzer::new);
            case ESTONIAN -> new Stemmer(new EstonianAnalyzer(), EstonianAnalyzer::new);
            case FINNISH -> new Stemmer(new FinnishAnalyzer(), FinnishAnalyzer::new);
            case FRENCH -> new Stemmer(new FrenchAnalyzer(), FrenchAnalyzer::new);
            case GALICIAN -> new Stemmer(new GalicianAnalyzer(), GalicianAnalyzer::new);
            case GERMAN -> new Stemmer(new GermanAnalyzer(), GermanAnalyzer::new);
            case GREEK -> new Stemmer(new GreekAnalyzer(), GreekAnalyzer::new);
            case HINDI -> new Stemmer(new HindiAnalyzer(), HindiAnalyzer::new);
            case HUNGARIAN -> new Stemmer(new HungarianAnalyzer(), HungarianAnalyzer::new);
            case INDONESIAN -> new Stemmer(new IndonesianAnalyzer(), IndonesianAnalyzer::new);
            case IRISH -> new Stemmer(new IrishAnalyzer(), IrishAnalyzer::new);
            case ITALIAN -> new Stemmer(new ItalianAnalyzer(), ItalianAnalyzer::new);
            case LATVIAN -> new Stemmer(new LatvianAnalyzer(), LatvianAnalyzer::new);
            case LITHUANIAN -> new Stemmer(new LithuanianAnalyzer(), LithuanianAnalyzer::new);
            case NORWEGIAN -> new Stemmer(new NorwegianAnalyzer(), NorwegianAnalyzer::new);
            case PORTUGUESE -> new Stemmer(new PortugueseAnalyzer(), PortugueseAnalyzer::new);
            case ROMANIAN -> new Stemmer(new RomanianAnalyzer(), RomanianAnalyzer::new);
            case RUSSIAN -> new Stemmer(new RussianAnalyzer(), RussianAnalyzer::new);
            case SERBIAN -> new Stemmer(new SerbianAnalyzer(), SerbianAnalyzer::new);
            case SPANISH -> new Stemmer(new SpanishAnalyzer(), SpanishAnalyzer::new);
            case SWEDISH -> new Stemmer(new SwedishAnalyzer(), SwedishAnalyzer::new);
            case TURKISH -> new Stemmer(new TurkishAnalyzer(), TurkishAnalyzer::new);
        };
    }
}
