/* What is generated from the tables for other tools. Each prints to stdout. */
#ifndef ORRERY_DESCRIBE_DESCRIBE_H
#define ORRERY_DESCRIBE_DESCRIBE_H

void describe_schema(void);
void describe_commands(void);
void describe_parameters(void);

#endif
