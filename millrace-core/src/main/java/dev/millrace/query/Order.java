package dev.millrace.query;

/**
 * One step of an ordering. Rising goes by a field's least value, falling by its greatest. As in PostgreSQL, rows with no
 * value come last when rising and first when falling. Ties go by rising key.
 */
public record Order(Field field, boolean descending) {}
