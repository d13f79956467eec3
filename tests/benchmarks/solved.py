"""The study's tables that come from solving Summ herum, checked as the tests check the others."""

from tests.report import test_committed_tables as tables

if __name__ == "__main__":
    for name in tables.SOLVED:
        tables.test_a_committed_table_is_what_the_code_gives_today(name)
        print(f"{name} is what the code gives today")
