package dev.millrace.testkit.contract;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.backend.Opener;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Catalog;
import dev.millrace.document.ChangeFeed;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.Document;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.DocumentTable;
import dev.millrace.document.NewEntry;
import dev.millrace.testsupport.MemoryDocuments;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Shows that the contracts have teeth: each fault fails a test that the sound store passes. */
class BrokenDocumentsTest {
    /** Does something other than what a method of the sound part would. */
    private record Fault<P>(Class<P> part, String method, BiFunction<P, Object[], Object> instead) {}

    static Stream<Arguments> brokenTables() {
        return Stream.of(
                tables(
                        "ignores stamps",
                        DocumentsContract::ofWritersThatExpectOneStampExactlyOneWins,
                        new Fault<>(Catalog.class, "compareAndSet", (sound, arguments) -> true)),
                tables(
                        "takes a prefix for a pattern",
                        DocumentsContract::aPrefixIsPlainText,
                        new Fault<>(Catalog.class, "list", (sound, arguments) -> sound.list("a"))),
                tables(
                        "lets the last write win",
                        DocumentsContract::onlyAHigherRevisionReplacesADocumentOrATombstone,
                        new Fault<>(DocumentTable.class, "put", BrokenDocumentsTest::overwrite)),
                tables(
                        "scans every partition",
                        DocumentsContract::aScanReadsExactlyItsPartitionsInOrderWhateverThePageSize,
                        new Fault<>(
                                DocumentTable.class,
                                "scan",
                                (sound, arguments) ->
                                        sound.scan(PartitionSet.ALL, (String) arguments[1], (int) arguments[2], (int)
                                                arguments[3]))),
                tables(
                        "cuts names at 63 bytes",
                        DocumentsContract::tablesWithLongAndSimilarNamesStayApartAndAreDroppedAlone,
                        new Fault<>(
                                DocumentStore.class,
                                "table",
                                (sound, arguments) -> sound.table(((String) arguments[0]).substring(0, 63)))));
    }

    static Stream<Arguments> brokenCollections() {
        return Stream.of(
                collections(
                        "ignores conditions",
                        CollectionsContract::ofWritersThatSawTheSameExactlyOneWins,
                        new Fault<>(
                                CollectionStore.class,
                                "putIf",
                                (sound, arguments) -> Optional.of(sound.put(List.of((NewEntry) arguments[0]))
                                        .get(0)))),
                collections(
                        "sweeps too early",
                        CollectionsContract::aSweepRemovesOnlyWhatIsStillExpired,
                        new Fault<>(
                                CollectionStore.class,
                                "sweep",
                                (sound, arguments) ->
                                        sound.sweep(((Instant) arguments[0]).plusMillis(1), (int) arguments[1]))),
                collections(
                        "hides that history was lost",
                        CollectionsContract::aFeedBeginsWithLostHistoryAndThenTellsEveryKindOfChange,
                        new Fault<>(
                                ChangeFeed.class,
                                "poll",
                                (sound, arguments) ->
                                        new ChangeFeed.Changes(sound.poll().keys(), false, ""))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource({"brokenTables", "brokenCollections"})
    void theContractFailsOnAStoreThat(String fault, Runnable test) {
        assertThatThrownBy(test::run).as(fault).isInstanceOf(AssertionError.class);
    }

    private static Arguments tables(String name, Consumer<DocumentsContract> test, Fault<?> fault) {
        return Arguments.of(name, (Runnable) () -> test.accept(new DocumentsContract() {
            @Override
            protected Opener<DocumentStore> opener() {
                return broken(fault);
            }
        }));
    }

    private static Arguments collections(String name, Consumer<CollectionsContract> test, Fault<?> fault) {
        return Arguments.of(name, (Runnable) () -> test.accept(new CollectionsContract() {
            @Override
            protected Opener<DocumentStore> opener() {
                return broken(fault);
            }
        }));
    }

    private static Opener<DocumentStore> broken(Fault<?> fault) {
        return deployment -> (DocumentStore) wrap(DocumentStore.class, new MemoryDocuments(), fault);
    }

    private static <P> Object wrap(Class<?> type, Object sound, Fault<P> fault) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
            if (type == fault.part() && method.getName().equals(fault.method())) {
                return fault.instead().apply(fault.part().cast(sound), arguments);
            }
            Object result = method.invoke(sound, arguments);
            Class<?> returned = method.getReturnType();
            return returned.isInterface() && returned.getPackage().equals(type.getPackage())
                    ? wrap(returned, result, fault)
                    : result;
        });
    }

    private static Object overwrite(DocumentTable sound, Object[] arguments) {
        for (Object each : (List<?>) arguments[0]) {
            var document = (Document) each;
            sound.get(List.of(document.key()), held -> sound.replace(held.key(), held.revision(), null));
            sound.put(List.of(document));
        }
        return null;
    }
}
