package dev.millrace.examples.courses;

import dev.millrace.Millrace;
import dev.millrace.command.Command;
import dev.millrace.command.Entity;
import dev.millrace.log.Criteria;
import dev.millrace.log.Tagged;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Three rules that no one stream can keep: a course's capacity, three courses for a student, and unique e-mail addresses. */
public final class Enrolment {

    static final int MOST_COURSES = 3;

    record Registered(String student, String email) implements Tagged {
        @Override
        public Set<String> tags() {
            return Set.of("student:" + student, emailTag(email));
        }
    }

    record Opened(int seats) {}

    record SeatTaken(String student) implements Tagged {
        @Override
        public Set<String> tags() {
            return Set.of("student:" + student);
        }
    }

    record Course(int freeSeats) {}

    record Student(List<String> courses) {}

    /** A rule said no. */
    static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1;

        Refusal(String message) {
            super(message);
        }
    }

    /** A course is one stream. */
    static final Entity<Course> COURSES = Entity.of("course-", Course.class)
            .on(Opened.class, (none, opened) -> new Course(opened.seats()))
            .on(SeatTaken.class, (course, taken) -> new Course(course.freeSeats() - 1));

    /** A student's events lie in many courses' streams, so they are found by tag. */
    static final Entity<Student> STUDENTS = Entity.byTag("student:", Student.class)
            .on(Registered.class, (none, registered) -> new Student(List.of()))
            .onEvent(
                    "SeatTaken",
                    (student, taken) -> new Student(Stream.concat(
                                    student.courses().stream(),
                                    Stream.of(taken.stream().value()))
                            .toList()));

    private Enrolment() {}

    public static void main(String[] arguments) {
        try (Millrace millrace = Millrace.builder().start()) {
            String term = Long.toString(System.currentTimeMillis(), Character.MAX_RADIX);
            millrace.decide(open("pottery-" + term, 2));
            IntStream.rangeClosed(1, 5).parallel().forEach(n -> {
                String student = term + "-" + n;
                millrace.decide(register(student, student + "@example.org"));
                try {
                    millrace.decide("enrol-" + student, enrol("pottery-" + term, student));
                    System.out.println("Student " + n + " has a seat");
                } catch (Refusal refusal) {
                    System.out.println("Student " + n + " is refused: " + refusal.getMessage());
                }
            });
        }
    }

    static Consumer<Command> open(String course, int seats) {
        return command -> {
            check(command.load(COURSES, course) == null, "the course exists");
            command.append(COURSES, course, new Opened(seats));
        };
    }

    static Consumer<Command> register(String student, String email) {
        return command -> {
            check(command.load(STUDENTS, student) == null, "the student is registered");
            check(!command.exists(Criteria.tag(emailTag(email))), "the address is taken");
            command.append(STUDENTS, student, new Registered(student, email));
        };
    }

    static Consumer<Command> enrol(String course, String student) {
        return command -> {
            List<String> courses = command.require(STUDENTS, student).courses();
            if (!courses.contains("course-" + course)) {
                check(command.require(COURSES, course).freeSeats() > 0, "the course is full");
                check(courses.size() < MOST_COURSES, "the student has three courses");
                command.append(COURSES, course, new SeatTaken(student));
            }
        };
    }

    /** Tags are compared exactly, so two spellings of an address must be made one. */
    private static String emailTag(String email) {
        return "email:" + email.strip().toLowerCase(Locale.ROOT);
    }

    private static void check(boolean rule, String otherwise) {
        if (!rule) {
            throw new Refusal(otherwise);
        }
    }
}
