package dev.millrace.testkit.contract;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.backend.Opener;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.index.MatchMode;
import dev.millrace.index.Search;
import dev.millrace.json.Json;
import dev.millrace.query.Query;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.spi.search.SearchStore;
import dev.millrace.testsupport.MemoryIndex;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each fault, put into the index that {@link MemoryIndexTest} shows to be sound, fails a test of the contract. */
class BrokenIndexesTest {
    static Stream<Arguments> faults() {
        var revisions = new AtomicLong();
        return Stream.of(
                writing(
                        "takes the last write",
                        IndexContract::onlyAHigherRevisionIsTaken,
                        document -> IndexFixture.present(document.key(), revisions.incrementAndGet(), document.body())),
                writing(
                        "forgets a deletion",
                        IndexContract::aLateWriteDoesNotBringBackWhatIsDeletedOrParked,
                        document -> document.body().isNull() ? Document.unborn(document.key()) : document),
                writing(
                        "rounds numbers",
                        IndexContract::anyDocumentIsIndexedAndComesBackExactly,
                        document -> IndexFixture.present(
                                document.key(), 1, document.body().toString().replace("740993", "740992"))),
                writing(
                        "folds the case of keys",
                        IndexContract::keysStayDistinct,
                        document -> IndexFixture.present(document.key().toLowerCase(Locale.ROOT), 1, document.body())),
                fault(
                        "ignores quotes",
                        IndexContract::wordsPhrasesAndValuesMustAllMatch,
                        "search",
                        arguments -> arguments[0] = ((String) arguments[0]).replace('"', ' ')),
                fault(
                        "reads only the first words",
                        IndexContract::eachOfThousandsOfWordsCounts,
                        "search",
                        arguments -> arguments[0] =
                                ((String) arguments[0]).substring(0, 1_000).replaceFirst("\\S*$", "")),
                searching(
                        "knows only one mode",
                        IndexContract::aWordHasOneTypoFromFourLettersAndTwoFromEight,
                        search -> search.match(MatchMode.ALL)),
                searching(
                        "cuts facets short",
                        IndexContract::facetsCountEachHitOfEveryPageOnce,
                        search -> search.facetLimit(3)),
                searching(
                        "ignores the offset",
                        IndexContract::anOffsetLeavesOutTheFirstHitsOfAnyOrder,
                        search -> search.offset(0)),
                fault("sorts only upwards", IndexContract::conditionsAndOrdersAgreeWithTheGrid, "search", arguments -> {
                    var query = (Query) arguments[1];
                    arguments[1] = query.orderBy(query.order().replace(" desc", ""));
                }),
                fault(
                        "never refreshes beside the history record",
                        IndexContract::documentsAreWrittenAndRefreshedWhetherOrNotTheHistoryRecordIsAsSeen,
                        "writeWithHistory",
                        arguments -> arguments[3] = false),
                fault(
                        "loses the history record's value",
                        IndexContract::theHistoryRecordChangesOnlyIfItIsAsSeen,
                        "writeHistory",
                        arguments -> arguments[1] = Json.NULL),
                fault(
                        "scans too much",
                        IndexContract::aScanGivesAllThatItsPartitionsHold,
                        "scan",
                        arguments -> arguments[0] = PartitionSet.ALL),
                fault(
                        "repairs only what is missing",
                        IndexContract::aRepairReplacesWhatItSawAndNothingNewer,
                        "repair",
                        arguments -> arguments[1] = null));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faults")
    void theContractFailsOnAnIndexThat(
            Consumer<IndexContract> test, String method, Consumer<Object[]> tamper, @TempDir Path data) {
        var contract = new IndexContract() {
            @Override
            protected Opener<SearchStore> opener() {
                return any -> broken(SearchStore.class, new MemoryIndex(), method, tamper);
            }
        };
        contract.openStore(data);

        assertThatThrownBy(() -> test.accept(contract)).isInstanceOf(AssertionError.class);
    }

    private static Arguments writing(String name, Consumer<IndexContract> test, UnaryOperator<Document> change) {
        return fault(
                name,
                test,
                "write",
                arguments -> arguments[0] = ((List<?>) arguments[0])
                        .stream().map(Document.class::cast).map(change).toList());
    }

    private static Arguments searching(String name, Consumer<IndexContract> test, UnaryOperator<Search> change) {
        return fault(name, test, "search", arguments -> arguments[0] = change.apply((Search) arguments[0]));
    }

    private static Arguments fault(
            String name, Consumer<IndexContract> test, String method, Consumer<Object[]> tamper) {
        return Arguments.of(Named.of(name, test), method, tamper);
    }

    private static <T> T broken(Class<T> type, T sound, String faulty, Consumer<Object[]> tamper) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().equals(faulty)) {
                        tamper.accept(arguments);
                    }
                    try {
                        Object result = method.invoke(sound, arguments);
                        return result instanceof SearchIndex index
                                ? broken(SearchIndex.class, index, faulty, tamper)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
