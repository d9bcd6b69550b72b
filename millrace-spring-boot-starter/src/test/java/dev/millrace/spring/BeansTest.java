package dev.millrace.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.hazelcast.core.HazelcastInstance;
import dev.millrace.Millrace;
import dev.millrace.cluster.Assignment;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.json.Json;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.query.Field;
import dev.millrace.spring.Contexts.Noted;
import dev.millrace.testsupport.MemoryLog;
import dev.millrace.view.After;
import dev.millrace.view.View;
import dev.millrace.view.ViewReader;
import dev.millrace.view.ViewStatus;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.ApplicationAvailabilityBean;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.LivenessState;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.json.JsonMapper;

class BeansTest {
    private static final View<Noted> NOTES = View.of("notes", Noted.class).latest();

    @TempDir
    Path data;

    /** Injects Millrace, takes a reader before any view is declared, and is itself injected by every kind of definition. */
    static final class Desk {
        final ViewReader<Noted> notes;
        final List<String> heard = new CopyOnWriteArrayList<>();
        final List<Assignment> assignments = new CopyOnWriteArrayList<>();

        Desk(Millrace millrace) {
            this.notes = millrace.view(NOTES);
        }

        String name() {
            return "drafts";
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Office {
        @Bean
        Desk desk(Millrace millrace) {
            return new Desk(millrace);
        }

        @Bean
        View<Noted> notes(Desk desk) {
            return View.of("notes", Noted.class)
                    .on(Noted.class, (old, noted) -> new Noted(desk.name() + ": " + noted.text()));
        }

        @Bean
        CollectionDefinition<Noted> drafts(Desk desk) {
            return CollectionDefinition.of(desk.name(), Noted.class).field(Field.keyword("text"));
        }

        @Bean
        ConsumerDefinition clerk(Desk desk) {
            return ConsumerDefinition.of(
                    "clerk",
                    Filter.ALL,
                    event -> desk.heard.add(event.data(Noted.class).text()));
        }

        @Bean
        GroupListener shift(Desk desk) {
            return new GroupListener("shift", desk.assignments::add);
        }
    }

    @Test
    void definitionsMayInjectBeansThatInjectMillrace() {
        Contexts.in(data).withUserConfiguration(Office.class).run(context -> {
            Millrace millrace = context.getBean(Millrace.class);
            Desk desk = context.getBean(Desk.class);
            assertThat(Contexts.writeAndRead(millrace, NOTES, "one")).contains(new Noted("drafts: one"));
            assertThat(desk.notes.get("note")).isPresent();
            assertThat(millrace.sql("SELECT text FROM drafts", List.of(), After.ANY.waitingUpTo(Contexts.PATIENCE))
                            .rows())
                    .isEmpty();
            await().atMost(Contexts.PATIENCE).until(() -> desk.heard.contains("one"));
            await().atMost(Contexts.PATIENCE)
                    .until(() -> desk.assignments.stream()
                            .anyMatch(told -> told.partitions().equals(PartitionSet.ALL)));
        });
    }

    @Test
    void consumersAndGroupsStopAndStartWithTheContext() {
        Contexts.in(data).withUserConfiguration(Office.class).run(context -> {
            Millrace millrace = context.getBean(Millrace.class);
            MillraceListeners listeners = context.getBean(MillraceListeners.class);
            context.stop();
            assertThatThrownBy(() -> listeners.consumer("clerk")).hasMessageContaining("no consumer clerk");
            await().atMost(Contexts.PATIENCE)
                    .until(() -> millrace.cluster().assignment("shift").owners().isEmpty());
            millrace.log().append("note", Expected.any(), new Noted("meanwhile"));
            context.start();
            await().atMost(Contexts.PATIENCE)
                    .until(() -> listeners.consumer("clerk").status().lag() == 0);
            assertThat(context.getBean(Desk.class).heard).containsExactly("meanwhile");
        });
    }

    /** Made after Millrace, so by default destroyed before it. */
    static final class Prices implements DisposableBean {
        Runnable onDestroy = () -> {};

        @Override
        public void destroy() {
            onDestroy.run();
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Shop {
        @Bean
        Desk desk(Millrace millrace) {
            return new Desk(millrace);
        }

        @Bean
        Prices prices() {
            return new Prices();
        }

        @Bean
        View<Noted> notes(Prices prices) {
            return NOTES;
        }
    }

    @Test
    void millraceIsClosedBeforeTheBeansThatItsFoldsUse() {
        List<String> reasons = new ArrayList<>();
        Contexts.in(data).withUserConfiguration(Shop.class).run(context -> {
            Millrace millrace = context.getBean(Millrace.class);
            context.getBean(Prices.class).onDestroy =
                    () -> reasons.addAll(millrace.health().reasons());
        });
        assertThat(reasons).containsExactly("Millrace has been closed");
    }

    @Test
    void twoVersionsOfAViewMayBeBeansButNotOneTwice() {
        var runner = Contexts.in(data).withBean("second", View.class, () -> NOTES.version(2));
        runner.withBean("first", View.class, () -> NOTES)
                .run(context -> assertThat(context.getBean(Millrace.class).views())
                        .extracting(ViewStatus::version)
                        .containsExactly(2));
        runner.withBean("again", View.class, () -> NOTES.version(2))
                .run(context -> assertThat(context).getFailure().hasMessageContaining("declared twice"));
    }

    @Test
    void twoConsumersOfOneNameStopTheStart() {
        Contexts.in(data)
                .withUserConfiguration(Office.class)
                .withBean(
                        "other",
                        ConsumerDefinition.class,
                        () -> ConsumerDefinition.of("Clerk", Filter.ALL, event -> {}))
                .run(context ->
                        assertThat(context).getFailure().rootCause().hasMessageContaining("two beans define consumer"));
    }

    @Test
    void aCollectionCannotShareItsNameWithAnotherOrWithAView() {
        var runner = Contexts.in(data)
                .withBean(CollectionDefinition.class, () -> CollectionDefinition.of("notes", Noted.class));
        runner.withPropertyValues("millrace.collections.notes.ttl=1h")
                .run(context -> assertThat(context).getFailure().hasMessageContaining("declared twice"));
        runner.withBean(View.class, () -> NOTES)
                .run(context -> assertThat(context).getFailure().hasMessageContaining("both a view and a collection"));
    }

    @Test
    void healthAndMetricsReachActuator() {
        Contexts.in(data)
                .withBean(SimpleMeterRegistry.class)
                .withBean(View.class, () -> NOTES)
                .run(context -> {
                    HealthIndicator indicator = context.getBean(HealthIndicator.class);
                    await().atMost(Contexts.PATIENCE)
                            .until(() -> indicator.health().getStatus().equals(Status.UP));
                    assertThat(context.getBean(MeterRegistry.class)
                                    .get("millrace.cluster.members")
                                    .gauge()
                                    .value())
                            .isOne();
                    context.getBean(Millrace.class).close();
                    assertThat(indicator.health().getStatus()).isEqualTo(Status.DOWN);
                    assertThat(indicator.health().getDetails()).hasToString("{reasons=[Millrace has been closed]}");
                });
    }

    @Test
    void aDeadGridBreaksTheApplicationsLiveness() {
        Contexts.in(data).withBean(ApplicationAvailabilityBean.class).run(context -> {
            ApplicationAvailability availability = context.getBean(ApplicationAvailability.class);
            context.getBean(Millrace.class)
                    .cluster()
                    .unwrap(HazelcastInstance.class)
                    .getLifecycleService()
                    .terminate();

            AvailabilityChangeEvent.publish(context.getSourceApplicationContext(), LivenessState.CORRECT);

            await().atMost(Contexts.PATIENCE).until(() -> availability.getLivenessState() == LivenessState.BROKEN);
        });
    }

    @Test
    void besideASharedLogAConsumerRunsOnlyIfTheDocumentsAreChosen() {
        var runner = Contexts.in(data)
                .withBean(MillraceCustomizer.class, () -> builder -> builder.log(deployment -> new MemoryLog()))
                .withBean(ConsumerDefinition.class, () -> ConsumerDefinition.of("mailer", Filter.ALL, event -> {}));

        runner.run(context -> assertThat(context).getFailure().hasStackTraceContaining("would keep its checkpoints"));
        runner.withPropertyValues("millrace.documents=embedded")
                .run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    void actuatorAndJacksonThreeAreOptional() {
        Contexts.in(data)
                .withClassLoader(new FilteredClassLoader(HealthIndicator.class, JacksonModule.class))
                .run(context -> assertThat(context)
                        .hasSingleBean(Millrace.class)
                        .doesNotHaveBean(HealthIndicator.class)
                        .doesNotHaveBean(JacksonModule.class));
    }

    @Test
    void bootsJacksonKeepsEveryDigitOfJson() {
        Contexts.in(data).run(context -> {
            JsonMapper mapper = JsonMapper.builder()
                    .addModule(context.getBean(JacksonModule.class))
                    .build();
            String text = "[{\"n\":0.1234567890123456789012345678901234567890},\"é\"]";
            assertThat(mapper.writeValueAsString(mapper.readValue(text, Json[].class)))
                    .isEqualTo(text);
        });
    }
}
