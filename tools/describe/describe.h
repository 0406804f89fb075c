/* What is generated from the tables for other tools. Each prints to stdout. */
#pragma once

void describe_schema(void);
void describe_commands(void);
void describe_parameters(void);
