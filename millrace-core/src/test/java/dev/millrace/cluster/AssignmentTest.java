package dev.millrace.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AssignmentTest {
    private static final List<Member> MEMBERS = IntStream.range(0, 4)
            .mapToObj(i -> new Member("id-" + i, "host:" + i))
            .toList();
    private static final Assignment TABLE = new Assignment(
            MEMBERS.get(0),
            MEMBERS.stream()
                    .collect(Collectors.toMap(
                            member -> member,
                            member -> PartitionSet.where(partition -> partition % 4 == MEMBERS.indexOf(member)))));

    @Test
    void aGroupOfAllMembersFollowsTheTable() {
        assertThat(TABLE.among(MEMBERS)).isEqualTo(TABLE);
    }

    @Test
    void anOutsidersPartitionsAreSpreadOverTheGroupWhateverItsOrder() {
        Assignment three = TABLE.among(MEMBERS.subList(0, 3));

        assertThat(three.owners().values().stream()
                        .flatMapToInt(PartitionSet::stream)
                        .sorted())
                .containsExactlyElementsOf(PartitionSet.ALL);
        assertThat(three.owners())
                .allSatisfy((member, share) -> assertThat(share)
                        .containsAll(TABLE.owners().get(member))
                        .hasSizeGreaterThan(70));
        assertThat(TABLE.among(List.of(MEMBERS.get(2), MEMBERS.get(0), MEMBERS.get(1))))
                .isEqualTo(three);
    }

    @Test
    void aMemberThatJoinsTheGroupOnlyTakes() {
        Assignment two = TABLE.among(MEMBERS.subList(0, 2));
        Assignment three = TABLE.among(MEMBERS.subList(0, 3));

        assertThat(two.owners())
                .allSatisfy((member, share) ->
                        assertThat(share).containsAll(three.owners().get(member)));
    }

    @Test
    void anEmptyGroupOwnsNothing() {
        assertThat(TABLE.among(List.of()).ownerOf("id")).isEmpty();
        assertThat(TABLE.among(List.of()).partitions()).isEmpty();
    }
}
