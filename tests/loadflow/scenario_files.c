/* Tables of scenarios and meter exports. */
#include "tests/loadflow/networks.h"

#include <stdio.h>
#include <string.h>

static void put_table(FILE *out, char letter, coppice_load_table table)
{
    for (int64_t c = 0; c < table.columns; c++) {
        fprintf(out, " %c%d=%g", letter, table.buses[c] + 1, table.values[c]);
    }
}

/* What is read, one scenario at a time, or the message of the failure. */
static const char *outcome_of(const char *text)
{
    static char outcome[1024];
    describe_case("%s", text);
    FILE *out = fmemopen(outcome, sizeof outcome, "w");
    coppice_scenario_file *file = NULL;
    coppice_status status = coppice_scenario_file_open(
        file_holding(text), &(coppice_network){sizeof(coppice_network), .buses = 5}, &file);
    coppice_scenarios next = {.size = sizeof next};
    const char *const *labels = NULL;
    while (status == COPPICE_OK &&
           (status = coppice_scenario_file_next(file, 1, &next, &labels)) == COPPICE_OK &&
           next.count > 0) {
        fprintf(out, "[%s", labels[0]);
        put_table(out, 'p', next.kw);
        put_table(out, 'q', next.kvar);
        fprintf(out, " x%g v%g]", next.scale != NULL ? *next.scale : 1,
                next.slack_pu != NULL ? *next.slack_pu : 0);
    }
    fclose(out);
    coppice_scenario_file_close(file);
    return status == COPPICE_OK ? outcome : coppice_last_message();
}

static void files_are_read(void **state)
{
    (void)state;
    static const char METERED[] = "[0:00 p2=1.5 p4=2 x1 v0][0:15 p2=3 p4=-4 x1 v0]";
    static const char *const files[][2] = {
        {"scale\n0.5\n\n2\n", "[1 x0.5 v0][2 x2 v0]"},
        {"Scale\r\n0,5\r\n", "[1 x0.5 v0]"},
        {"Loads by scale\n\nZeit;Q_3;P_2;V_Slack\n\"a;b\";1,5;2;1,05\n;;;\n#2;0;0;1\n",
         "[a;b p2=2 q3=1.5 x1 v1.05][#2 p2=0 q3=0 x1 v1]"},
        {"scale,Time,p_2\n3,noon,1\n", "[noon p2=1 x3 v0]"},
        {"time;\"V\r\nslack\"\r\n\"late\r\n\r\nnoon\";1\r\n", "[late\n\nnoon x1 v1]"},
        {"Slack setting;v_slack\nhigh;1.025\n", "[high x1 v1.025]"},
        {",scale\n0,3\n", "[0 x3 v0]"},
        {"case,scale\nmin,1\nmax,2\n", "[min x1 v0][max x2 v0]"},
        {"date,scale,time,remark\n1 May,3,0:15,calm\n", "[1 May 0:15 x3 v0]"},
        {"id,date,hour,bus,kw,quality\n7,1 May,0,5,1,A\n", "[1 May 0 p5=1 x1 v0]"},
        {",time,scale\n0,2026-01-01 00:00,3\n", "[2026-01-01 00:00 x3 v0]"},
        {"time,bus,kw\n0:00,2,1.5\n0:00,4,2\n0:15,4,-4\n0:15,2,3\n", METERED},
        {"Bus\tkW\tTime\n2.0\t1,5\t0:00\n2.0\t3\t0:15\n4.0\t2\t0:00\n4.0\t-4\t0:15\n", METERED},
        {"Zeit,bus,kw\n,,[kW]\nt,5,1\n", "[t p5=1 x1 v0]"},
        {"time,bus,kw,kvar\nt,5,1,2\n", "[t p5=1 q5=2 x1 v0]"}};
    for (size_t f = 0; f < COUNT_OF(files); f++) {
        const char *outcome = outcome_of(files[f][0]);
        EXPECT(strcmp(outcome, files[f][1]) == 0, "%s", outcome);
    }
}

static void faults_are_named(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"0.5\n1\n", "no header"},
        {"\n", "no header"},
        {"time,scale\n\"a,1\nb,2\n", "line 2: a quote is never closed"},
        {"scale\n", "no scenario"},
        {"time,scale,wind\na,1,calm\nb,1,3\n", "line 3: column 3, \"wind\", is unknown"},
        {"scael,p_2\n0.5,1\n", "\"scael\", is unknown"},
        {"p2,q_2\n100,50\n", "\"p2\", is unknown"},
        {"2,q_2\n100,50\n", "\"2\", is unknown"},
        {"kW 2,q_2\n100,50\n", "\"kW 2\", is unknown"},
        {"time,scale (%),p_2\n1,80,1\n", "\"scale (%)\", is unknown"},
        {"time,bus,kw\nt,2,1\nTotal,2,1\n", "line 3: \"Total\" looks like a row of sums"},
        {"time,scale\n0:00,1\nMax,1\n", "line 3: \"Max\" looks like a row of sums"},
        {"time,scale\na,1\nb,1\nTotal:,2\n", "line 4: \"Total:\" looks like a row of sums"},
        {"time,p_2\n,MW\na,1.2\n", "line 2: the unit \"MW\" is not converted"},
        {"time p_2\n[MW]\na 1.2\n", "line 2: the unit \"[MW]\" is not converted"},
        {"time,bus,kw,unit\nt,2,1,MW\n", "line 2: the unit \"MW\" is not converted"},
        {"p_6,scale\n", "\"p_6\" is for a bus"},
        {"p_2,P_2\n", "repeats"},
        {"time,scale,p_2\na,1,1\nb,,1\n",
         "line 3: a value is missing: the cell under \"scale\" is empty"},
        {"scale\n1\n#DIV/0!\n", "line 3"},
        {"scale\n\"1,500\"\n", "thousands"},
        {"v_slack\n11000\n", "in pu"},
        {"time,bus,kw\nt,6,1\n", "no bus 6"},
        {"time,bus,kw,kwh\nt,2,4,1\n", "\"kwh\", is unknown"},
        {"time,bus,kw\nt,2,1\nt,2,1\n", "line 3: bus 2 has a second reading"},
        {"time,bus,kw\nt,2,1\nu,3,1\n", "bus 2 has no reading at u"}};
    for (size_t f = 0; f < COUNT_OF(faults); f++) {
        const char *outcome = outcome_of(faults[f][0]);
        EXPECT(strstr(outcome, faults[f][1]) != NULL, "%s", outcome);
    }
}

static void units_count_in_any_column(void **state)
{
    (void)state;
    for (int is_wrong = 0; is_wrong <= 1; is_wrong++) {
        const char *const rows[][2] = {
            {"time,p_2", ",p_3\n"}, {",kW", is_wrong ? ",MW\n" : ",kW\n"}, {"noon,1", ",2\n"}};
        char text[512];
        char *end = text;
        for (size_t r = 0; r < COUNT_OF(rows); r++) {
            end = stpcpy(end, rows[r][0]);
            end = stpcpy((char *)memset(end, ',', 70) + 70, rows[r][1]);
        }
        const char *outcome = outcome_of(text);
        EXPECT(strstr(outcome, is_wrong ? "line 2: the unit \"MW\"" : "p2=1 p3=2") != NULL, "%s",
               outcome);
    }
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(files_are_read),
                                          cmocka_unit_test(faults_are_named),
                                          cmocka_unit_test(units_count_in_any_column)};

const test_group scenario_files_group = {"scenario_files", tests, COUNT_OF(tests), NULL};
